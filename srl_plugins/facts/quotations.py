"""Where a sentence's quotation marks open and close."""

from collections.abc import Sequence
from typing import NamedTuple

_OPENING = frozenset(["“", "``", "«", "„", "‘"])
_CLOSING = frozenset(["”", "''", "»"])
_STRAIGHT = '"'
_SINGLE = frozenset("'‘’")
_MARKS = _OPENING | _CLOSING | _SINGLE | {_STRAIGHT}
_DOUBLE = _MARKS - _SINGLE
_PAUSES = frozenset([",", ".", "?", "!", "...", "…"])
_AFTER_END = _PAUSES | _MARKS


class Quotation(NamedTuple):
    """The words from `start` up to `end`. One that `is_last` ends its sentence.

    Unless it `opens` and `closes`, its other mark is in another sentence. `is_single` tells single
    marks from double ones.
    """

    start: int
    end: int
    is_last: bool
    is_single: bool
    opens: bool = True
    closes: bool = True

    def holds(self, word: int) -> bool:
        return self.start <= word < self.end


def find_quotations(words: Sequence[str], spaced: Sequence[bool] | None = None) -> list[Quotation]:
    """In order. `spaced` tells which words follow a space, if the raw text is known.

    Of those with the same kind of marks, only the outermost count.
    """
    if _MARKS.isdisjoint(words):
        return []
    return sorted(q for marks in (_DOUBLE, _SINGLE) for q in _with_marks(words, spaced, marks))


def _with_marks(
    words: Sequence[str], spaced: Sequence[bool] | None, marks: frozenset[str]
) -> list[Quotation]:
    found: list[Quotation] = []
    opened: list[int] = []
    is_single = marks is _SINGLE
    for place in (place for place, word in enumerate(words) if word in marks):
        opens = _opens(words, spaced, place, [words[mark] for mark in opened])
        if opens:
            opened.append(place)
        elif opens is not None:
            is_last = _AFTER_END.issuperset(words[place + 1 :])
            if not opened:
                found = [Quotation(0, place, is_last, is_single, opens=False)]
            elif (start := opened.pop() + 1) and not opened:
                found.append(Quotation(start, place, is_last, is_single))
    if opened:
        found.append(Quotation(opened[0] + 1, len(words), True, is_single, closes=False))
    return found


def _opens(
    words: Sequence[str], spaced: Sequence[bool] | None, place: int, opened: Sequence[str]
) -> bool | None:
    """None for a word that is no quotation mark, such as the apostrophe of "the boys' room"."""
    word = words[place]
    if word in _OPENING or word in _CLOSING:
        return word in _OPENING and not (word == "“" and opened[-1:] == ["„"])
    is_last, after_pause = place + 1 == len(words), place > 0 and words[place - 1] in _PAUSES
    if spaced is not None:
        leads = not is_last and not spaced[place + 1] and (place == 0 or spaced[place])
        if word == _STRAIGHT and place and not spaced[place] and (is_last or spaced[place + 1]):
            return False
    elif after_pause and not is_last and words[place + 1].islower() and word not in words[:place]:
        leads = False  # the end of a quotation that an earlier sentence opened
    else:
        leads = not is_last and word not in opened and (word == _STRAIGHT or place == 0)
    if word == _STRAIGHT or (leads and word == "'"):
        return leads or (word not in opened and not is_last and not after_pause)
    return False if after_pause or opened[-1:] in (["‘"], ["'"]) else None
