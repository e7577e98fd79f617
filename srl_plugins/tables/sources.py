"""Each kind of table file as a header and a stream of rows."""

import json
import logging
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from pathlib import Path
from typing import IO, Any

from more_itertools import spy

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.decoding import text_lines
from srl_plugins.tables.delimited import MOST_TITLE_ROWS, delimited_rows, has_name

logger = logging.getLogger(__name__)

# A row is its cells by column, or the reason why it has none.
Cells = dict[str, Any] | str
Table = tuple[list[str], Iterator[Cells]]

_ROWS_AT_A_TIME = 1024
_SAMPLED_LINES = 100


def delimited_table(
    stream: IO[bytes], encoding: str | None, delimiter: str | None, names: Collection[str]
) -> Table:
    """The header is the first row with one of `names`, or else the first that is not empty."""
    return _with_header(delimited_rows(text_lines(stream, encoding), delimiter, names), names)


def excel_table(path: Path, sheet: str | None, names: Collection[str]) -> Table:
    """A formula gives the value that the spreadsheet last showed."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError) as error:
        raise CorpusError(f"{path} is no Excel workbook ({error}).") from None
    if sheet is not None and sheet not in book.sheetnames:
        raise CorpusError(f"{path} has no sheet {sheet!r}, only {', '.join(book.sheetnames)}.")
    chosen = book.worksheets[0] if sheet is None else book[sheet]
    chosen.reset_dimensions()  # some programs store wrong ones

    def rows() -> Iterator[Sequence[Any]]:
        yield from chosen.iter_rows(values_only=True)
        book.close()

    return _with_header(rows(), names)


def parquet_table(path: Path) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
    except pyarrow.ArrowException as error:
        raise CorpusError(f"{path} is no Parquet file ({error}).") from None
    batches = file.iter_batches(_ROWS_AT_A_TIME)
    return file.schema_arrow.names, (row for batch in batches for row in batch.to_pylist())


def json_lines_table(stream: IO[bytes], encoding: str | None) -> Table:
    """Its columns are the keys of its first lines."""
    rows = (_json_row(line) for line in text_lines(stream, encoding) if line.strip())
    first, rows = spy(rows, _SAMPLED_LINES)  # type: ignore[assignment]
    return list({key: None for row in first if isinstance(row, dict) for key in row}), rows


def _json_row(line: str) -> Cells:
    try:
        row = json.loads(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return "The line is not JSON."
    return row if isinstance(row, dict) else "The line is not a JSON object."


def _with_header(rows: Iterable[Sequence[Any]], names: Collection[str]) -> Table:
    start, rows = spy(dropwhile(lambda row: not any(row), rows), MOST_TITLE_ROWS)
    titles = next((place for place, row in enumerate(start) if has_name(row, names)), 0)
    filled = [sum(cell not in (None, "") for cell in row) for row in start]
    if titles and max(filled[:titles]) >= filled[titles]:  # that name was a cell of the data
        titles = 0
    if titles:
        logger.warning("The header is taken to be the row %s.", list(start[titles]))
    first = next(islice(rows, titles, None), ())
    header = ["" if cell is None else str(cell).removeprefix("\ufeff").strip() for cell in first]

    def cells(row: Sequence[Any]) -> Cells:
        if any(cell not in (None, "") for cell in row[len(header) :]):
            return f"It has {len(row)} cells, and the header {len(header)}. Quote the text."
        return dict(zip(header, row, strict=False))

    return header, map(cells, rows)
