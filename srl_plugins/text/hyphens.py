"""Telling the hyphen that splits a word over two lines from that of a compound."""

import math
import re
from collections.abc import Container, Iterator, Sequence

from srl_plugins.text.classifiers import classifiers, log_odds
from srl_plugins.text.edits import Edit, Span
from srl_plugins.text.languages import is_known_word
from srl_plugins.text.rules import Rules
from srl_plugins.text.word_shapes import shape

_LONGEST_PART = 40
_LEFT = re.compile(r"(?<!\w)(\w+)[-\xad]\Z")
_RIGHT = re.compile(rf"\w{{1,{_LONGEST_PART}}}")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"\b(?=(\w++-\w+))")
# The share of all lines that end at the hyphen of a compound.
_COMPOUNDS_PER_LINE = 0.02
# Log-odds below which a hyphen splits a word, whatever the rest of the text is like.
_SURELY_SPLIT = -4.0


def mended_hyphens(
    text: str, gaps: Sequence[Span], breaks: Container[int], rules: Rules
) -> dict[int, Edit]:
    """The edits that join the words around a hyphen and a gap, by the gap's end.

    `breaks` are the ends of the gaps that end a heading, an item or a paragraph. There and within
    a line, only what is surely one word is joined.
    """
    candidates = list(_hyphens_before(text, gaps))
    if not candidates:
        return {}
    model, seen = classifiers(rules.weights), spellings_in(text)
    odds = [
        log_odds(model.hyphens, hyphen_features(text, left, right, seen, model.tags, rules))
        for left, right in candidates
    ]
    # The weights take both kinds of hyphen to be equally common. The text shows their true ratio.
    split_words = sum(value < _SURELY_SPLIT for value in odds)
    lines = max(text.count("\n"), text.count("\r"))
    prior = math.log(_COMPOUNDS_PER_LINE * (lines + 3) / (split_words + 0.3))

    edits = {}
    for (left, right), value in zip(candidates, odds, strict=True):
        hyphen, end = left.end(1), right.start()
        wrapped = end not in breaks and len(text[hyphen : end + 1].splitlines()) > 1
        if wrapped and (text[hyphen] == "\xad" or value < _SURELY_SPLIT):
            edits[end] = hyphen, end, ""
        elif wrapped and not _is_suspended(text, left, right, rules):
            edits[end] = hyphen, end, "-" if value + prior > 0 else ""
        elif value < _SURELY_SPLIT and _are_halves(left[1], right[0], model.tags, rules):
            edits[end] = hyphen, end, ""
    return edits


def spellings_in(text: str) -> set[str]:
    """The words and the hyphenated pairs of words, in lower case."""
    text = text.lower()
    return {*_WORD.findall(text), *_COMPOUND.findall(text)}


def hyphen_features(
    text: str,
    left: re.Match[str],
    right: re.Match[str],
    seen: Container[str],
    tags: dict[str, str],
    rules: Rules,
) -> list[str]:
    """Evidence on whether the hyphen between two matches belongs to the word."""

    def fame(word: str) -> str:
        return "common" if word in tags else "known" if is_known_word(word, rules.language) else "?"

    first, second = left[1].lower(), right[0].lower()
    joined, compound = first + second, f"{first}-{second}"
    cases = f"{_case(left[1])} {_case(right[0])}"
    parts = f"{fame(first)} {fame(second)}"
    whole = f"{fame(joined)} {is_known_word(compound, rules.language)}"
    before, after = text[left.start() - 1 : left.start()], text[right.end() : right.end() + 1]
    return [
        "",
        f"cases {cases}",
        f"parts {parts}",
        f"whole {whole}",
        f"parts, whole {parts} {whole}",
        f"cases, parts {cases} {parts} {fame(joined)}",
        f"seen {joined in seen} {compound in seen}",
        f"left length {min(len(first), 6)} {fame(first)}",
        f"right length {min(len(second), 6)} {fame(second)}",
        f"left {first}",
        f"right {second}",
        f"pair {compound}",
        f"left tag {tags.get(first)}",
        f"right tag {tags.get(second)}",
        f"letters {first[-1]} {second[0]}",
        f"left letters {first[-2:]}",
        f"right letters {second[:2]}",
        f"in a chain {before == '-'} {after == '-'} {fame(joined)}",
    ]


def _case(word: str) -> str:
    return str(shape(word)) if word.isalpha() else "digits"


def _is_suspended(text: str, left: re.Match[str], right: re.Match[str], rules: Rules) -> bool:
    """As in "two- or three-year", and unlike "flo- or" and "rock- and-roll"."""
    if right[0] not in rules.coordinators or text.startswith("-", right.end()):
        return False
    return not is_known_word(left[1] + right[0], rules.language)


def _are_halves(first: str, second: str, tags: dict[str, str], rules: Rules) -> bool:
    both_common = first.lower() in tags and second in tags and len(first) > 2
    return second.islower() and not both_common and is_known_word(first + second, rules.language)


def _hyphens_before(
    text: str, gaps: Sequence[Span]
) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    for start, end in gaps:
        stop = start + (text[start] == "\xad")
        if stop and text[stop - 1] in "-\xad":
            left = _LEFT.search(text, max(0, stop - _LONGEST_PART), stop)
            if left and (right := _RIGHT.match(text, end)):
                yield left, right
