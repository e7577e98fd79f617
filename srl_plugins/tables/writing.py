"""Rows to CSV, TSV, Excel, Parquet or JSON lines, a few at a time."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from functools import lru_cache
from typing import IO, Any

from more_itertools import chunked, ichunked

from srl_plugins.tables.formats import check_installed
from srl_plugins.tables.output_columns import ZonedTime
from srl_plugins.tables.rows import COLUMNS, Row

logger = logging.getLogger(__name__)

# A spreadsheet that expects another separator starts a cell after any of these, quoted or not.
_CELL_START, _FORMULA_START = r"""(?:^|[;\t\r\n])(?:[^\S\t\r\n]|")*+""", "(?=[-=+@＝＋－＠])"
_FORMULA = re.compile(_CELL_START + _FORMULA_START)
_MARKED_FORMULA = re.compile(f"({_CELL_START})'{_FORMULA_START}")
_NEGATIVE_NUMBER = re.compile(r"-\d[\d.,]*(e[-+]?\d+)?%?", re.IGNORECASE)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EXCEL_ROWS, _EXCEL_CHARACTERS, _EXCEL_DIGITS = 1_048_575, 32_767, 15
_PARQUET_ROWS = 8192


def write_table(
    file: IO[bytes],
    format: str,
    columns: Sequence[str],
    rows: Iterable[Row],
    types: Mapping[str, type] | None = None,
) -> None:
    """`format` is `csv`, `tsv`, `excel`, `parquet` or `jsonl`. A missing cell is left empty.

    In Parquet, a column that is neither ours nor in `types` holds text.
    """
    check_installed(format)
    cells = (list(map(row.get, columns)) for row in rows)
    if format == "excel":
        _write_excel(file, columns, cells)
    elif format == "parquet":
        kinds = {**COLUMNS, **(types or {})}
        _write_parquet(file, {name: kinds.get(name, str) for name in columns}, cells)
    elif format == "jsonl":
        for row in cells:
            line = json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False, default=str)
            file.write(f"{line}\n".encode())
    else:
        _write_delimited(file, columns, cells, "\t" if format == "tsv" else ",")


def _write_delimited(
    file: IO[bytes], columns: Sequence[str], rows: Iterable[list[Any]], delimiter: str
) -> None:
    # Without the byte order mark, Excel takes UTF-8 for the system's old encoding.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(map(_not_a_formula, columns))
    is_carried = [name not in COLUMNS or name == "id" for name in columns]
    for row in rows:
        writer.writerow(map(_delimited_cell, row, is_carried))
    text.detach()


def _delimited_cell(cell: Any, is_carried: bool) -> Any:
    if cell is None or isinstance(cell, int | float):
        return cell
    text = _as_text(cell)
    return text if is_carried and _NEGATIVE_NUMBER.fullmatch(text) else _not_a_formula(text)


def without_formula_marks(cell: str) -> str:
    """A cell of a CSV or TSV output as it was before apostrophes made it safe."""
    return _MARKED_FORMULA.sub(r"\1", cell)


@lru_cache(maxsize=256)  # most cells repeat those of the rows above
def _not_a_formula(cell: str) -> str:
    return _FORMULA.sub(r"\g<0>'", cell)


def _write_excel(file: IO[bytes], columns: Sequence[str], rows: Iterable[list[Any]]) -> None:
    """Rows beyond a sheet's limit go on in another sheet."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)

    def as_cell(sheet: Any, value: Any) -> Any:
        is_exact = isinstance(value, int) and abs(value) < 10**_EXCEL_DIGITS
        if value is None or is_exact or isinstance(value, float) or _is_excel_time(value):
            return value
        text = _NOT_IN_XML.sub(" ", _as_text(value))
        if len(text) > _EXCEL_CHARACTERS:
            logger.warning("A cell is cut to Excel's limit of %d characters.", _EXCEL_CHARACTERS)
        if not text.startswith(("=", "#")):
            return text
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    def add_sheet(part: Iterable[list[Any]]) -> None:
        sheet = book.create_sheet("frames")
        sheet.freeze_panes = "A2"
        sheet.append([as_cell(sheet, name) for name in columns])
        for row in part:
            sheet.append([as_cell(sheet, value) for value in row])

    for part in ichunked(rows, _EXCEL_ROWS):
        add_sheet(part)
    if not book.worksheets:
        add_sheet(())
    book.save(file)


def _is_excel_time(value: Any) -> bool:
    """Excel knows no time zones, and no year before 1900."""
    is_time = isinstance(value, date | time) and not getattr(value, "tzinfo", None)
    return is_time and getattr(value, "year", 1900) >= 1900


def _write_parquet(file: IO[bytes], types: Mapping[str, type], rows: Iterable[list[Any]]) -> None:
    import pyarrow.parquet

    arrow = {
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bool: pyarrow.bool_(),
        date: pyarrow.date32(),
        time: pyarrow.time64("us"),
        datetime: pyarrow.timestamp("us"),
        ZonedTime: pyarrow.timestamp("us", "UTC"),
    }

    def converted(kind: type, cells: Iterable[Any]) -> Iterable[Any]:
        if kind is datetime:
            return [datetime.combine(c, time()) if type(c) is date else c for c in cells]
        return cells if kind in arrow else [None if c is None else _as_text(c) for c in cells]

    schema = pyarrow.schema({name: arrow.get(types[name], pyarrow.string()) for name in types})
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for chunk in chunked(rows, _PARQUET_ROWS):
            columns = map(converted, types.values(), zip(*chunk, strict=True))
            writer.write_table(pyarrow.table(dict(zip(types, columns, strict=True)), schema))


def _as_text(value: Any) -> str:
    is_nested = isinstance(value, dict | list)
    return json.dumps(value, ensure_ascii=False, default=str) if is_nested else str(value)
