"""What stands around a text's lines: an e-mail's quotation marks, times, line and page numbers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from more_itertools import split_when

from srl_plugins.text.edits import Edit
from srl_plugins.text.rules import Rules

# One line alone must start with a word, since "> 50" may be a wrapped comparison.
_QUOTED = re.compile(r"^[ \t]*+>(?:[> ]*+[^\W\d]\w|.*\n[ \t]*>)", re.MULTILINE)
_QUOTATION = re.compile(r"^(?:[ \t]*+>)*+", re.MULTILINE)
_LINE_NUMBER = re.compile(r"^[ \t\f]*+(\d{1,2})(?!\S)", re.MULTILINE)
# Fewer numbers in a row may be a list's.
_LEAST_NUMBERED_LINES = 10
# On a line of its own, or in brackets at a line's start. A bare time there may be an agenda's.
_CLOCK = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?"
_TIME = re.compile(rf"\n(?:{_CLOCK}[ \t\r]*(?:\n|\Z)|[\[(]{_CLOCK}[\])][ \t]*(?:\r?\n)?)")
_LEAST_TIMES = 3
# A line such as `12`, `- 12 -` or `[[Page 12 of 30]]`, set apart in the middle of a sentence.
_PAGE_NUMBER = re.compile(
    r"(?<=[\w,;-])(?P<above>\s{2,200}+)"
    r"[-–—\[( ]{0,3}(?:(?P<word>[^\W\d]{1,9})\.? )?"
    r"\d{1,6}(?(word)(?: \w{1,3} \d{1,4})?)[-–—\]) ]{0,3}"
    r"(?P<below>\s{2,200}+)(?=(?P<next>\S))"
)
_LEAST_WORDS_ABOVE = 4


def quotation_edits(text: str) -> Iterator[Edit]:
    """Makes indentation of the `>` of quoted lines, and a blank line where the depth changes."""
    if ">" not in text or not _QUOTED.search(text):
        return
    depth = 0
    for margin in _QUOTATION.finditer(text):
        above, depth = depth, margin[0].count(">")
        if above or depth:
            yield *margin.span(), "\n" * (above != depth) + " " * len(margin[0])


def line_number_edits(text: str) -> Iterator[Edit]:
    """Makes indentation of numbers that count the lines, as in a court's transcript."""

    def is_new_count(first: re.Match[str], second: re.Match[str]) -> bool:
        return int(second[1]) != int(first[1]) + 1

    for count in split_when(_LINE_NUMBER.finditer(text), is_new_count):
        if len(count) >= _LEAST_NUMBERED_LINES and all(
            text.count("\n", first.end(), second.start()) <= 2 for first, second in pairwise(count)
        ):
            yield from ((*number.span(1), " " * len(number[1])) for number in count)


def time_edits(text: str) -> Iterator[Edit]:
    """Removes the times that a transcript has between its lines."""
    if len(times := list(_TIME.finditer(f"\n{text}"))) >= _LEAST_TIMES:
        yield from ((time.start(), time.end() - 1, "") for time in times)


def page_number_edits(text: str, rules: Rules) -> Iterator[Edit]:
    """Makes a form feed of each page number that interrupts a sentence."""
    for match in _PAGE_NUMBER.finditer(text):
        above, below = match["above"], match["below"]
        if not all(gap.count("\n") > 1 or "\f" in gap for gap in (above, below)):
            continue
        if match["word"]:
            is_page = match["word"].lower() in rules.page_words
        else:
            is_page = match["next"].islower() or "\f" in above + below
        line = text[max(0, match.start() - 100) : match.start()].splitlines()[-1]
        if is_page and len(line.split()) >= _LEAST_WORDS_ABOVE:
            yield *match.span(), "\f" + re.split("[\n\f]", below)[-1]
