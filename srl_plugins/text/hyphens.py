"""Telling the hyphen that splits a word over two lines from that of a compound."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from srl_plugins.text.classifiers import classifiers, log_odds
from srl_plugins.text.edits import Edit, Span
from srl_plugins.text.languages import is_known_word
from srl_plugins.text.rules import Rules
from srl_plugins.text.word_shapes import shape

_LONGEST_WORD = 40
_LEFT = re.compile(r"(?<!\w)(\w++(?:-\w++)*)[-\xad]\Z")
_RIGHT = re.compile(r"\w+(?:-\w+)*")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"\b(?=(\w++-\w+))")
# A hyphen that opens an aside, and then none that closes it within the line.
_OPEN_ASIDE = re.compile(r"(?<=\s)-[^\s-](?:[^-.]|-(?=[\w\r\n])|\.(?!\s))*+\Z")
_LONGEST_ASIDE = 200
# The share of all lines that end at the hyphen of a compound.
_COMPOUNDS_PER_LINE = 0.01
# Log-odds below which a hyphen splits a word, whatever the rest of the text is like.
_SURELY_SPLIT = -3.0
# To join what is also a word does less harm than to leave a word in pieces, by these log-odds.
_WORD_BONUS = 1.0


class _Hyphen(NamedTuple):
    """A hyphen before a gap, and the hyphenated parts of the words on each side."""

    start: int
    gap_end: int
    left: list[str]
    right: list[str]


def mended_hyphens(
    text: str, gaps: Sequence[Span], breaks: Container[int], rules: Rules
) -> dict[int, Edit]:
    """The edits that join the words around a hyphen and a gap, by the gap's end.

    `breaks` are the ends of the gaps that end a heading, an item or a paragraph. There and within
    a line, only what is surely one word or a known compound is joined.
    """
    hyphens = [own for own in _hyphens_before(text, gaps) if not _closes_aside(text, own, rules)]
    if not hyphens:
        return {}
    model, counts = classifiers(rules.weights), spellings_in(text)
    odds = [
        log_odds(model.hyphens, hyphen_features(left, right, counts, model.tags, rules))
        for *_, left, right in hyphens
    ]
    # The weights take both kinds of hyphen to be equally common. The text shows their true ratio.
    split_words = sum(value < _SURELY_SPLIT for value in odds)
    lines = max(text.count("\n"), text.count("\r"))
    prior = math.log(_COMPOUNDS_PER_LINE * (lines + 3) / (split_words + 0.3))

    edits = {}
    for (start, end, left, right), value in zip(hyphens, odds, strict=True):
        wrapped = end not in breaks and len(text[start : end + 1].splitlines()) > 1
        if wrapped and (text[start] == "\xad" or value < _SURELY_SPLIT):
            edits[end] = start, end, ""
        elif _is_suspended(left, right, rules):
            continue
        elif wrapped:
            least = _WORD_BONUS * is_known_word(left[-1] + right[0], rules.language)
            edits[end] = start, end, "-" if value + prior > least else ""
        elif value < _SURELY_SPLIT and _are_halves(left[-1], right[0], model.tags, rules):
            edits[end] = start, end, ""
        elif end not in breaks and _is_compound(left[-1], right[0], counts, rules):
            edits[end] = start, end, "-"
    return edits


def spellings_in(text: str) -> Counter[str]:
    """The words and the hyphenated pairs of words, in lower case."""
    text = text.lower()
    return Counter(_WORD.findall(text) + _COMPOUND.findall(text))


def hyphen_features(
    left: list[str], right: list[str], counts: Counter[str], tags: dict[str, str], rules: Rules
) -> list[str]:
    """Evidence on whether a hyphen belongs to the word. `counts` are of the text's spellings."""

    def familiarity(word: str) -> str:
        return "common" if word in tags else "known" if is_known_word(word, rules.language) else "?"

    first, second = left[-1].lower(), right[0].lower()
    joined, compound = first + second, f"{first}-{second}"
    cases = f"{_case(left[-1])} {_case(right[0])}"
    first_known, second_known, joined_known = (
        familiarity(first),
        familiarity(second),
        familiarity(joined),
    )
    parts = f"{first_known} {second_known}"
    whole = f"{joined_known} {is_known_word(compound, rules.language)}"
    return [
        "",
        f"cases {cases}",
        f"parts {parts}",
        f"whole {whole}",
        f"parts, whole {parts} {whole}",
        f"cases, parts {cases} {parts} {joined_known}",
        f"seen {counts[joined] > 0} {counts[compound] > 0}",
        f"left length {min(len(first), 6)} {first_known}",
        f"right length {min(len(second), 6)} {second_known}",
        f"left {first}",
        f"right {second}",
        f"pair {compound}",
        f"left, fame {first} {second_known == '?'} {joined_known == '?'}",
        f"left tag {tags.get(first)}",
        f"right tag {tags.get(second)}",
        f"letters {first[-1]} {second[0]}",
        f"left letters {first[-2:]}",
        f"right letters {second[:2]}",
        f"ending {second[-3:]} {second_known == '?'}",
        f"in a chain {len(left) > 1} {len(right) > 1} {joined_known}",
    ]


def _case(word: str) -> str:
    return str(shape(word)) if word.isalpha() else "digits"


def _closes_aside(text: str, hyphen: _Hyphen, rules: Rules) -> bool:
    """Whether it is typed for a dash, as in "vino -dijo- a verla"."""
    if text[hyphen.start] not in rules.dashes:
        return False
    if not _OPEN_ASIDE.search(text, max(0, hyphen.start - _LONGEST_ASIDE), hyphen.start):
        return False
    first, second = hyphen.left[-1], hyphen.right[0]
    if text[hyphen.start + 1 : hyphen.gap_end] == " " or not second.islower():
        return True
    return not is_known_word(first + second, rules.language) and all(
        not word.islower() or is_known_word(word, rules.language) for word in (first, second)
    )


def _is_suspended(left: list[str], right: list[str], rules: Rules) -> bool:
    """As in "two- or three-year", and unlike "flo- or" and "rock- and-roll"."""
    if len(right) > 1 or right[0] not in rules.coordinators:
        return False
    return not is_known_word(left[-1] + right[0], rules.language)


def _is_compound(first: str, second: str, counts: Counter[str], rules: Rules) -> bool:
    compound = f"{first}-{second}".lower()
    is_prefix = len(first) > 1 and first.lower() in rules.prefixes
    return is_prefix or counts[compound] > 0 or is_known_word(compound, rules.language)


def _are_halves(first: str, second: str, tags: dict[str, str], rules: Rules) -> bool:
    both_common = first.lower() in tags and second in tags and len(first) > 2
    return second.islower() and not both_common and is_known_word(first + second, rules.language)


def _hyphens_before(text: str, gaps: Sequence[Span]) -> Iterator[_Hyphen]:
    for start, end in gaps:
        stop = start + (text[start] == "\xad")
        if stop and text[stop - 1] in "-\xad":
            left = _LEFT.search(text, max(0, stop - _LONGEST_WORD), stop)
            if left and (right := _RIGHT.match(text, end, end + _LONGEST_WORD)):
                yield _Hyphen(stop - 1, end, left[1].split("-"), right[0].split("-"))
