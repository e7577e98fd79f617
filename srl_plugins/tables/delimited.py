"""CSV and TSV files, through the `csv` module, such that a bad row costs no other."""

import csv
import logging
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from threading import RLock
from typing import Any

from more_itertools import peekable, rstrip, spy

from srl_plugins.documents.extraction import is_garbled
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
_SAMPLED_LINES = 200
_STRAY_QUOTES = (
    "%s: the quotation marks from line %d to line %d enclose whole rows, and are read as text."
)
_DOUBTFUL_QUOTES = (
    "%s: the quotation marks from line %d to line %d are read as one cell. If they are stray "
    "ones and enclose whole rows, double them and put quotation marks around each cell."
)
_SHORT_ROW = (
    "%s: row %d has only %d of the %d cells. Missing cells are taken to be the last ones. If a "
    "text was cut at a line break, put quotation marks around it."
)
# With this first line, a file tells Excel its separator.
_DECLARATION = re.compile(r'\ufeff?"?sep=(.)"?\1*\s*')
_RAISED_LIMIT = RLock()  # or one thread would restore the limit that another had raised
_QUOTED = re.compile(r' *"((?:[^"]|"")*+)" *')
# In a table of one column. The end of a sample may cut a cell short.
_QUOTED_ROW = re.compile(r'(?<![^\r\n])"(?:[^"]|"")*+(?:"(?![^\r\n])|\Z)')
_NEEDS_QUOTES = re.compile(r'[^,;\t|\r\n]*[,;\t|].*"')

# A line with its line end, or else why the file cannot be read any further.
Line = str | Unreadable


def delimited_table(
    lines: Iterable[Line], name: str, delimiter: str | None, names: Collection[str]
) -> Table:
    """By default, the delimiter is the one with which a row has one of `names` as a cell."""
    start, lines = spy(lines, MOST_TITLE_ROWS)
    first_lines = [line[:100_000] for line in start if isinstance(line, str)]
    declared = _DECLARATION.fullmatch(first_lines[0]) if first_lines else None
    if declared:
        first_lines[0], delimiter, lines = "", delimiter or declared[1], islice(lines, 1, None)
    headers = {mark: _header(first_lines, mark, names) for mark in delimiter or _DELIMITERS}
    mark = min(headers, key=lambda mark: (headers[mark][0], -len(headers[mark][1])))
    _, header = headers[mark]
    records = _records(
        lines,
        name,
        len(header),
        2 if declared else 1,
        delimiter=mark if len(header) > 1 else _NO_DELIMITER,
        skipinitialspace=len(header) > 1
        and all(cell[:1] in " " for cell in header[1:])
        and any(header[1:]),
    )
    return with_header(_checked_widths(records, name, header, names), names)


def _header(lines: list[str], delimiter: str, names: Collection[str]) -> tuple[int, list[str]]:
    """The header that a delimiter gives, after its line's index: the greatest if it has no name."""
    rows = [
        _parse(lines[index:], delimiter=delimiter, strict=True)  # a name may have several lines
        or next(csv.reader([line], delimiter=delimiter), [])
        for index, line in enumerate(lines)
    ] or [[]]
    rows = [[cell.replace('"', "") for cell in row] for row in rows]
    index = header_index(rows, names)
    return index if has_name(rows[index], names) else len(rows), rows[index]


def _records(
    lines: Iterable[Line], name: str, width: int, number: int, **dialect: Any
) -> Iterator[Record]:
    """Many files quote nothing, so quotation marks that break the rules are taken as text.

    `number` is that of the first line.
    """
    waiting, taken, has_doubted = peekable(lines), list[str](), False
    start = waiting[:_SAMPLED_LINES] if width == 1 else []
    sample = "".join(line for line in start if isinstance(line, str))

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
        if record is None and '\\"' in taken[-1]:  # as Spark and MySQL write a quotation mark
            waiting.prepend(*taken)
            taken.clear()
            record = _parse((line.replace('\\"', '""') for line in take()), strict=True, **dialect)
        if record is not None and len(taken) == 1:
            number += 1
            yield record
            continue
        unquoted = (_cells_of_line(line, **dialect) for line in taken)
        if record is None:
            waiting.prepend(*taken[1:])
            number += 1
            yield next(unquoted)
        else:
            first, number = number, number + len(taken)
            rows = list(unquoted)
            if width == 1:
                are_rows = _are_rows_of_one_column(taken, sample)
            else:
                are_rows = _are_rows(rows, width, dialect["delimiter"])
            if are_rows:
                logger.warning(_STRAY_QUOTES, name, first, number - 1)
                yield from rows
                continue
            if not has_doubted and (has_doubted := are_rows is None or _may_be_rows(rows, width)):
                logger.warning(_DOUBTFUL_QUOTES, name, first, number - 1)
            yield record


def _cells_of_line(line: str, **dialect: Any) -> list[str]:
    """Split at every separator. A cell that is rightly quoted still loses its quotation marks."""
    cells = _parse([line], quoting=csv.QUOTE_NONE, **dialect) or []
    return [
        quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
        for cell in cells
    ]


def _parse(lines: Iterable[str], **dialect: Any) -> list[str] | None:
    """The first record, if it is well formed. The module's limit is the host's, and is restored."""
    with _RAISED_LIMIT:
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
    if len(rows) < 2 or any(len(row) != width or not row[0] for row in (rows[0], rows[-1])):
        return False
    if any(len(row) < 2 for row in rows):
        return False
    shapes = {re.sub(r"\d+", "0", row[0]) for row in rows}
    return delimiter == "\t" or (len(shapes) == 1 and "0" in shapes.pop())


def _are_rows_of_one_column(lines: list[str], sample: str) -> bool | None:
    """Only the way in which the file is written can tell. None if that leaves it open.

    A program doubles the marks in a cell and quotes the cells with a separator, and Excel ends a
    row otherwise than a cell's line. A file that quotes nothing has marks within its lines.
    """
    cell = "".join(lines)
    if '""' in cell or (cell.endswith("\r\n") and not lines[0].endswith("\r\n")):
        return False
    others = sample.replace(cell, "", 1)
    if _QUOTED_ROW.match(others) and not sample.startswith(cell):  # the header is quoted
        return False
    cells, rest = _QUOTED_ROW.findall(others), _QUOTED_ROW.sub("", others).splitlines()
    if cells and not any(rest[1:]):  # every row is quoted
        return False
    quoted = sum(bool(_NEEDS_QUOTES.fullmatch(cell) or '""' in cell) for cell in cells)
    unquoted = sum('"' in line for line in rest)
    return None if quoted == unquoted else unquoted > quoted


def _may_be_rows(lines: list[list[str]], width: int) -> bool:
    """Whether most of a quoted cell's further lines have a row's cells, and start with one word."""
    rows = [row for row in lines[1:] if filled(row)]
    alike = (
        len(row) == width > 1 and " " not in row[0] and bool(row[1][:1].strip()) for row in rows
    )
    return 2 * sum(alike) > len(rows)


def _checked_widths(
    records: Iterable[Record], name: str, header: list[str], names: Collection[str]
) -> Iterator[Record]:
    """A cell too many means that the others have moved, unless every row ends in empty ones."""
    start, records = spy(records, MOST_TITLE_ROWS + _SAMPLED_ROWS)
    titles, width = header_index(start[:MOST_TITLE_ROWS], names) + 1, len(header)
    named = len(list(rstrip(header, lambda cell: not cell.strip())))
    sample = [row for row in start[titles:] if not isinstance(row, Unreadable) and filled(row)]
    ends = {tuple(row[width:]) for row in sample}
    padding = ends.pop() if len(sample) > 1 and len(ends) == 1 else ()
    has_warned = is_garbled("".join(header))  # which the caller reports
    yield from islice(records, titles)
    for number, record in enumerate(records, start=1):
        if isinstance(record, Unreadable) or not filled(record):
            yield record
            continue
        if len(record) < named and not has_warned:
            has_warned = True
            logger.warning(_SHORT_ROW, name, number, len(record), named)
        is_long = len(record) > width and (any(padding) or tuple(record[width:]) != padding)
        # A spreadsheet pads the header of such a file. The rest of a sentence starts with a space.
        is_spilt = len(record) > named and record[named][:1] == " " and filled(record[named:])
        if is_long or is_spilt:
            yield Unreadable(
                f"It has {len(record)} cells, and the header {named}. Put quotation marks around "
                "a text that holds the separator, and double those inside it."
            )
        else:
            yield record[:width]
