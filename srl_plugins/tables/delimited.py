"""CSV and TSV files, through the `csv` module, such that a bad row costs no other."""

import csv
import logging
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from more_itertools import peekable, spy

from srl_plugins.tables.header import (
    MOST_TITLE_ROWS,
    Record,
    Table,
    Unreadable,
    filled,
    has_name,
    header_index,
    with_header,
)

logger = logging.getLogger(__name__)

MAX_ROW_CHARACTERS = 50_000_000

_DELIMITERS = ",;\t|"
# In a table of one column, nothing separates cells, so a text may hold any of those unquoted.
_NO_DELIMITER = "\x1f"
_SAMPLED_ROWS = 20
_STRAY_QUOTES = (
    "%s: the quotation marks from line %d to line %d enclose whole rows, and are read as text."
)

# A line with its line end, or else why the file cannot be read any further.
Line = str | Unreadable


def delimited_table(
    lines: Iterable[Line], name: str, delimiter: str | None, names: Collection[str]
) -> Table:
    """By default, the delimiter is the one with which a row has one of `names` as a cell."""
    start, lines = spy(lines, MOST_TITLE_ROWS)
    first_lines = [line[:100_000] for line in start if isinstance(line, str)]
    headers = {mark: _header(first_lines, mark, names) for mark in delimiter or _DELIMITERS}
    mark = min(headers, key=lambda mark: (headers[mark][0], -len(headers[mark][1])))
    _, header = headers[mark]
    records = _records(
        lines,
        name,
        len(header),
        delimiter=mark if len(header) > 1 else _NO_DELIMITER,
        skipinitialspace=len(header) > 1
        and all(cell[:1] in " " for cell in header[1:])
        and any(header[1:]),
    )
    return with_header(_checked_widths(records, len(header), names), names)


def _header(lines: list[str], delimiter: str, names: Collection[str]) -> tuple[int, list[str]]:
    """The header that a delimiter gives, after its line's index: the greatest if it has no name."""
    rows = [next(csv.reader([line], delimiter=delimiter), []) for line in lines] or [[]]
    rows = [[cell.replace('"', "") for cell in row] for row in rows]
    index = header_index(rows, names)
    return index if has_name(rows[index], names) else len(rows), rows[index]


def _records(lines: Iterable[Line], name: str, width: int, **dialect: Any) -> Iterator[Record]:
    """Many files quote nothing, so quotation marks that break the rules are taken as text."""
    waiting, taken, number = peekable(lines), list[str](), 1

    def take() -> Iterator[str]:
        while isinstance(waiting.peek(None), str):
            taken.append(next(waiting))  # type: ignore[arg-type]
            yield taken[-1]

    while waiting:
        if isinstance(failure := waiting.peek(), Unreadable):
            yield failure
            return
        taken.clear()
        record = _parse(take(), strict=True, **dialect)
        if record is not None and len(taken) == 1:
            number += 1
            yield record
            continue
        unquoted = (_parse([line], quoting=csv.QUOTE_NONE, **dialect) or [] for line in taken)
        if record is None:
            waiting.prepend(*taken[1:])
            number += 1
            yield next(unquoted)
        else:
            first, number = number, number + len(taken)
            if _are_rows(rows := list(unquoted), width, dialect["delimiter"]):
                logger.warning(_STRAY_QUOTES, name, first, number - 1)
                yield from rows
            else:
                yield record


def _parse(lines: Iterable[str], **dialect: Any) -> list[str] | None:
    """The first record, if it is well formed. The module's limit is the host's, and is restored."""
    limit = csv.field_size_limit(MAX_ROW_CHARACTERS)
    try:
        return next(csv.reader(lines, **dialect))
    except csv.Error:
        return None
    finally:
        csv.field_size_limit(limit)


def _are_rows(lines: list[list[str]], width: int, delimiter: str) -> bool:
    """Whether a quoted cell's lines are really rows. Prose has commas, so those need like ids."""
    rows = [row for row in lines if filled(row)]
    if width < 2 or len(rows) < 2 or any(len(row) != width or not row[0] for row in rows):
        return False
    shapes = {re.sub(r"\d+", "0", row[0]) for row in rows}
    return delimiter == "\t" or (len(shapes) == 1 and "0" in shapes.pop())


def _checked_widths(
    records: Iterable[Record], width: int, names: Collection[str]
) -> Iterator[Record]:
    """A cell too many means that the others have moved, unless every row ends in an empty one."""
    start, records = spy(records, MOST_TITLE_ROWS + _SAMPLED_ROWS)
    titles = header_index(start[:MOST_TITLE_ROWS], names) + 1
    sample = [row for row in start[titles:] if not isinstance(row, Unreadable) and filled(row)]
    ends_empty = len(sample) > 1 and all(list(row[width:]) == [""] for row in sample)
    yield from islice(records, titles)
    for record in records:
        if isinstance(record, Unreadable) or len(record) <= width or not filled(record):
            yield record
        elif ends_empty and list(record[width:]) == [""]:
            yield record[:width]
        else:
            yield Unreadable(
                f"It has {len(record)} cells, and the header {width}. Put quotation marks around "
                "a text that holds the separator, and double those inside it."
            )
