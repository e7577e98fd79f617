"""Each kind of table file as a header and a stream of rows."""

import io
import json
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any

from more_itertools import spy

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import READ_ERRORS, open_file
from srl_plugins.documents.extraction import OTHER_ENCODING, check_not_binary
from srl_plugins.tables.delimited import MAX_ROW_CHARACTERS, Line, delimited_table
from srl_plugins.tables.formats import check_installed, is_packed_twice
from srl_plugins.tables.header import Cells, Table, Unreadable

STANDARD_INPUT = Path("-")

_ROWS_AT_A_TIME = 1024
_SAMPLED_LINES = 100
_NO_OBJECT = "The line is not a JSON object. Save one whole object on each line."


def name_of(path: Path) -> str:
    """As messages and ids spell it."""
    if path == STANDARD_INPUT:
        return "stdin"
    return path.as_posix().encode(errors="surrogateescape").decode(errors="backslashreplace")


def opened(path: Path) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open_file(path)


def open_tables(
    path: Path,
    format: str,
    names: Collection[str],
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Iterator[Table]:
    """A file's table, or a workbook's. A header has one of `names`, in lower case, if any row does.

    Read each table before taking the next.
    """
    if format in ("excel", "parquet") and (is_packed_twice(path) or path == STANDARD_INPUT):
        raise CorpusError("Excel and Parquet are read from a file that is not compressed again.")
    if format == "excel":
        from srl_plugins.tables._excel import excel_tables

        yield from excel_tables(path, sheet, names)
    elif format == "parquet":
        yield _parquet_table(path)
    else:
        with opened(path) as stream:
            start, lines = spy(read_lines(stream, encoding))
            if start and isinstance(start[0], str):
                check_not_binary(start[0][:8].encode(errors="surrogateescape"))
            if format == "jsonl":
                yield _json_lines_table(lines)
            else:
                # Spreadsheets save commas and semicolons under any name.
                yield delimited_table(lines, name_of(path), delimiter, names)


def read_lines(stream: IO[bytes], encoding: str | None) -> Iterator[Line]:
    """With their line ends. A bad byte becomes a lone surrogate, and costs only its own row."""
    text = io.TextIOWrapper(stream, encoding or "utf-8-sig", "surrogateescape", newline="")
    try:
        while line := text.readline(MAX_ROW_CHARACTERS):
            if len(line) == MAX_ROW_CHARACTERS:
                yield Unreadable(f"A line passes the limit of {len(line):,} characters.")
                return
            yield line
    except UnicodeError:
        yield Unreadable(OTHER_ENCODING)
    except READ_ERRORS as error:
        yield Unreadable(f"The file is damaged, and cannot be read from here on ({error}).")
    finally:
        if not text.closed:
            text.detach()  # it may be standard input


def _parquet_table(path: Path) -> Table:
    check_installed("parquet")
    import pyarrow.parquet

    errors = pyarrow.ArrowException, OSError, OverflowError, ValueError
    try:
        file = pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
    except errors as error:
        raise CorpusError(f"It is damaged, or is no Parquet file ({error}).") from None

    def cell(column: Any, index: int, name: str) -> Any:
        try:
            return column[index].as_py()
        except errors as error:
            return Unreadable(f"Its {name!r} cannot be read ({error}).")

    def rows(columns: Collection[str]) -> Iterator[Cells]:
        for group in range(file.num_row_groups):
            left = file.metadata.row_group(group).num_rows
            try:
                for batch in file.iter_batches(_ROWS_AT_A_TIME, [group], list(columns)):
                    cells = {name: batch[name] for name in columns}
                    for index in range(len(batch)):
                        yield {name: cell(cells[name], index, name) for name in columns}
                    left -= len(batch)
            except errors as error:
                yield Unreadable(f"The file is damaged, and {left:,} rows are lost here ({error}).")
                yield from ({} for _ in range(left - 1))  # later rows keep their numbers

    return Table(file.schema_arrow.names, rows)


def _json_lines_table(lines: Iterable[Line]) -> Table:
    """Its columns are the keys of its first lines."""
    filled = (line for line in lines if isinstance(line, Unreadable) or line.strip())
    first, rows = spy(map(_json_row, filled), _SAMPLED_LINES)
    header = list({key: None for row in first if isinstance(row, dict) for key in row})
    if not header and first and isinstance(first[0], Unreadable):
        return Table.failed(first[0].cause)
    return Table(header, lambda columns: rows)


def _json_row(line: Line) -> Cells:
    if isinstance(line, Unreadable):
        return line
    try:
        row = json.loads(line.removeprefix("\ufeff"), parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return Unreadable(OTHER_ENCODING if "\0" in line else _NO_OBJECT)
    return row if isinstance(row, dict) else Unreadable(_NO_OBJECT)
