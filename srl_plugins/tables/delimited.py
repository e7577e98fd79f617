"""The rows of a CSV or TSV file, such that a bad one costs no other."""

import csv
import re
from collections.abc import Iterable, Iterator

from more_itertools import peekable

_DELIMITERS = ",;\t|"
# In a table of one column, nothing separates cells, so a text may hold any of those unquoted.
_NO_DELIMITER = "\x1f"
_LONGEST_CELL = 2_000_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def delimited_rows(lines: Iterable[str], delimiter: str | None = None) -> Iterator[list[str]]:
    """By default, the delimiter is the one that splits the first line into most cells.

    A line whose quotes break the rules, such as one that is never closed, is split as it stands.
    """
    waiting = peekable(lines)
    while waiting and not waiting.peek().strip():
        next(waiting)
    if hint := _EXCEL_HINT.fullmatch(waiting.peek("")):
        delimiter = delimiter or hint[1]
        next(waiting)
    delimiter = delimiter or _delimiter_of(waiting.peek(""))
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in waiting:
            taken.append(line)
            yield line

    while waiting:
        taken.clear()
        try:
            yield next(csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=True))
        except csv.Error:
            waiting.prepend(*taken[1:])
            yield taken[0].rstrip("\r\n").split(delimiter)


def _delimiter_of(header: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", header)
    return max(_NO_DELIMITER + _DELIMITERS, key=unquoted.count)
