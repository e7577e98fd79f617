"""Where a sentence's quotation marks open and close."""

from collections.abc import Sequence
from typing import NamedTuple

_OPENING = frozenset(["“", "``", "«", "„", "‘"])
_CLOSING = frozenset(["”", "''", "»"])
_STRAIGHT = '"'
_SINGLE = frozenset("'‘’")
_MARKS = _OPENING | _CLOSING | {_STRAIGHT}
_PAUSES = frozenset([",", ".", "?", "!", "...", "…"])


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


def find_quotations(words: Sequence[str], spaced: Sequence[bool] | None = None) -> list[Quotation]:
    """The outermost ones. `spaced` tells which words follow a space, if the raw text is known."""
    if _MARKS.isdisjoint(words) and _SINGLE.isdisjoint(words):
        return []
    found: list[Quotation] = []
    opened: list[int] = []
    for place in range(len(words)):
        opens = _opens(words, spaced, place, [words[mark] for mark in opened])
        if opens:
            opened.append(place)
        elif opens is not None:
            is_last = place + 2 >= len(words) and _PAUSES.issuperset(words[place + 1 :])
            is_single = words[place] in _SINGLE
            while opened and not is_single and words[opened[-1]] in _SINGLE:
                opened.pop()  # an inner quotation ends with the outer one
            if is_single and opened and words[opened[-1]] not in _SINGLE:
                continue
            if not opened:
                found = [Quotation(0, place, is_last, is_single, opens=False)]
            elif (start := opened.pop() + 1) and not opened:
                found.append(Quotation(start, place, is_last, is_single))
    if opened:
        is_single = words[opened[0]] in _SINGLE
        found.append(Quotation(opened[0] + 1, len(words), True, is_single, closes=False))
    return found


def _opens(
    words: Sequence[str], spaced: Sequence[bool] | None, place: int, opened: Sequence[str]
) -> bool | None:
    """None for a word that is no quotation mark, such as the apostrophe of "the boys' room"."""
    word = words[place]
    if word in _OPENING or word in _CLOSING:
        return word in _OPENING and not (word == "“" and opened[-1:] == ["„"])
    if word != _STRAIGHT and word not in _SINGLE:
        return None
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
