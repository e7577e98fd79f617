"""Telling the line ends that end a sentence from those of hard-wrapped text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from more_itertools import split_when

from srl_plugins.text import english
from srl_plugins.text.word_shapes import EMOJI

# Without the white space at its ends.
_LINE = re.compile(r"\S(?:[^\r\n\f\x85\u2028\u2029]*\S)?")
_BLANK_LINE = re.compile(r"(\r?\n|\r(?!\n))\s*[\r\n]|[\f\u2029]")
_BULLET = re.compile(r"[•◦▪‣●■☐✓]|(?:[-*+–]|#{1,6}|\d{1,2}(?:\.\d+)*[.)]|\(?[a-z]\)|\(\d{1,2}\))\s")
_POST_END = re.compile(rf"(?:{EMOJI.pattern}|[#@]\w+|[:;]-?[()DP])$")
_HEADING = re.compile(r"#{1,6}\s|[=\-_*]{3,}$")
# Text is wrapped within this range of columns, and a wrapped line fills most of them.
_WIDTHS = range(45, 201)
_FULL = 0.7
# Narrower text is taken to be wrapped only if every line is as long as it can be.
_NARROWEST, _NEARLY_ALL = 25, 0.9
_TAIL = 30


def line_breaks(text: str) -> Iterator[int]:
    """The ends of the lines that no sentence goes on from, in order."""

    def apart(first: re.Match[str], second: re.Match[str]) -> bool:
        return _BLANK_LINE.search(text, first.end(), second.start()) is not None

    for matches in split_when(_LINE.finditer(text), apart):
        ends = _ends_sentence([match[0] for match in matches])
        yield from (match.end() for match, stops in zip(matches, ends, strict=True) if stops)


def _ends_sentence(lines: Sequence[str]) -> Iterator[bool]:
    """For each line of a paragraph. One that ends in a full stop is left to the punctuation."""
    width = max(map(len, lines))
    pairs = list(pairwise(lines))
    is_prose = any(line[0].isupper() for line in lines) and lines[-1][-1] in ".!?\"”’')]:"
    wrapped = any(_goes_on(line) or (is_prose and after[0].islower()) for line, after in pairs)
    is_regular = (
        len(pairs) > 1
        and width >= _NARROWEST
        and all(
            len(line) + len(after[:_TAIL].split()[0]) >= _NEARLY_ALL * width
            for line, after in pairs
        )
    )
    is_list = sum(_BULLET.match(line) is not None for line in lines) > 1
    for line, after in pairs:
        word = after[:_TAIL].split()[0]
        full = width in _WIDTHS and len(line) + len(word) >= _FULL * width
        full = full or (is_prose and (is_regular or _is_clause(line)))
        if _HEADING.match(line) or _HEADING.match(after):
            yield True
        elif _BULLET.match(after):
            yield is_list or not full or line[-1] in ".:"
        elif line[-1] == "." or _goes_on(line):
            yield False
        elif _POST_END.search(line[-_TAIL:]) or len(line) >= _WIDTHS.stop:
            yield not (wrapped and after[0].islower())
        elif not (after[0].isupper() or after[0] in '#@"“'):
            yield not (is_prose or (wrapped and full) or after[0] in ",.;:)(" or not word.isascii())
        else:
            opens = word.lower() in english.FIRST_WORDS and word != "I"
            yield not (full and (wrapped or (is_prose and not opens)))
    yield True


def _is_clause(line: str) -> bool:
    """Unlike a heading, it has several small words in lower case."""
    return len(line) < _WIDTHS.stop and sum(own in english.UNFINISHED for own in line.split()) > 2


def _goes_on(line: str) -> bool:
    last = line[-_TAIL:].split()[-1]
    return (
        last[-1] in ",;(" or last in english.UNFINISHED or (last[-1] == "-" and last[0].isalpha())
    )
