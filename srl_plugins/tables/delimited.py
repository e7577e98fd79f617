"""The rows of a CSV or TSV file, such that a bad one costs no other."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator

from more_itertools import peekable

# An export may have a title or notes above its header.
MOST_TITLE_ROWS = 10

_DELIMITERS = ",;\t|"
# In a table of one column, nothing separates cells, so a text may hold any of those unquoted.
_NO_DELIMITER = "\x1f"
_LONGEST_CELL = 2_000_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def delimited_rows(
    lines: Iterable[str], delimiter: str | None = None, names: Collection[str] = ()
) -> Iterator[list[str]]:
    """By default, the delimiter is the one that splits the header into most cells.

    The header is the first line that has one of `names`, in lower case, as a cell; or else the
    first of all. A line whose quotes break the rules is split as it stands.
    """
    waiting = peekable(lines)
    while waiting and not waiting.peek().strip():
        next(waiting)
    if hint := _EXCEL_HINT.fullmatch(waiting.peek("")):
        delimiter = delimiter or hint[1]
        next(waiting)
    start = waiting[:MOST_TITLE_ROWS]
    named = (own for own in start if has_name(re.split(f'[{_DELIMITERS}"]', own), names))
    delimiter = delimiter or _delimiter_of(next(named, waiting.peek("")))
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in waiting:
            taken.append(line)
            yield line

    while waiting:
        taken.clear()
        try:
            row = next(csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=True))
        except csv.Error:
            row = None
        # Many TSV files quote nothing, so two stray marks could enclose whole rows.
        if row is None or (delimiter == "\t" and _are_whole_rows(taken)):
            waiting.prepend(*taken[1:])
            row = taken[0].rstrip("\r\n").split(delimiter)
        yield row


def _are_whole_rows(lines: list[str]) -> bool:
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 1 and len(tabs) == 1 and 0 not in tabs


def has_name(cells: Iterable[object], names: Collection[str]) -> bool:
    return any(str(cell).strip().lower() in names for cell in cells)


def _delimiter_of(header: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", header)
    return max(_NO_DELIMITER + _DELIMITERS, key=unquoted.count)
