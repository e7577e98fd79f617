"""The sheets of an Excel workbook, streamed, with their cells as the spreadsheet shows them.

`openpyxl.load_workbook` fails for one damaged sheet, so its steps are taken here one at a time.
"""

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_datetime
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.xml.constants import SHEET_MAIN_NS

from srl_plugins.documents.extraction import (
    MAX_FILE_BYTES,
    DocumentError,
    check_office_signature,
    check_size,
    unpacked_size,
)
from srl_plugins.tables.header import Merged, Record, Table, Unreadable, filled, with_header

# Sheets are streamed. The strings that they share are held in memory.
MAX_UNPACKED_BYTES = 4 * MAX_FILE_BYTES

_ROW, _CELL, _FORMULA, _VALUE, _MERGE = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "c", "f", "v", "mergeCell")
)
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|([-() ])|(.)')
_NO_VALUE = "Cell {} is a formula without a stored value. Open the workbook in Excel, and save it."


def excel_tables(path: Path, sheet: str | None, names: Collection[str]) -> Iterator[Table]:
    """The named `sheet`, or each visible one that is not empty."""
    with path.open("rb") as file:
        reader, sheets = _open(file)
        chosen = [
            (found.name, part)
            for found, part in sheets
            if (found.state == "visible" if sheet is None else found.name == sheet)
        ]
        if not chosen:
            listed = ", ".join(repr(found.name) for found, _ in sheets)
            wanted = "visible sheet" if sheet is None else f"sheet {sheet!r}"
            raise DocumentError(f"It has no {wanted}, only {listed}.")
        with closing(reader.archive):
            tables = [with_header(_records(reader, part), names, name) for name, part in chosen]
            used = [table for table in tables if table.header or table.error] or tables[:1]
            yield from used if len(used) > 1 else [replace(used[0], sheet=None)]


def _open(file: IO[bytes]) -> tuple[Any, list[tuple[Any, str]]]:
    """The reader, and each worksheet with the name of its part."""
    check_office_signature(file.read(8))
    try:
        reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        check_size(unpacked_size(reader.archive), MAX_UNPACKED_BYTES, "It unpacks to")
        strings = unpacked_size(reader.archive, "Strings.xml")
        check_size(strings, MAX_FILE_BYTES, "Its text unpacks to")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions
            reader.read_manifest()
            reader.read_strings()
            reader.read_workbook()
            apply_stylesheet(reader.archive, reader.wb)
        found = reader.parser.find_sheets()
        return reader, [(sheet, link.target) for sheet, link in found if "chart" not in link.Type]
    except DocumentError:
        raise
    except Exception as error:  # each layer of the format has its errors
        raise DocumentError(f"It is damaged, or is no Excel workbook ({error}).") from None


def _records(reader: Any, part: str) -> Iterator[Record]:
    try:
        merges, formulas = _scan(reader.archive.open(part))
        sheet = ReadOnlyWorksheet(reader.wb, "", part, reader.shared_strings)
        sheet.reset_dimensions()  # some programs store wrong ones
        # The last row and the value of the merged range that is open in each column.
        shared: dict[int, tuple[int, Any]] = {}
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            row = [_shown(cell, formulas) for cell in cells]
            is_blank = not filled(row)
            shared = {column: merge for column, merge in shared.items() if merge[0] >= number}
            for column, (_, value) in () if is_blank else shared.items():
                row += [None] * (column + 1 - len(row))
                row[column] = Merged(value)
            for column, last in merges.get(number, ()):
                shared[column] = last, row[column] if column < len(row) else None
            yield row
    except Exception as error:  # as above
        yield Unreadable(f"The sheet is damaged, and cannot be read from here on ({error}).")


def _scan(source: IO[bytes]) -> tuple[dict[int, list[tuple[int, int]]], set[str]]:
    """What openpyxl does not tell while it streams: merged ranges, and formulas without a value.

    A range is listed under its first row, as its first column, from 0, and its last row.
    """
    merges: dict[int, list[tuple[int, int]]] = {}
    formulas = set()
    with source, suppress(SyntaxError):  # reading the rows reports it, in its place
        for _, element in iterparse(source):
            if element.tag == _CELL and element.find(_FORMULA) is not None:
                value = element.findtext(_VALUE)
                if value is None or not (value or element.get("t") == "str"):
                    formulas.add(element.get("r", ""))
            elif element.tag == _ROW:
                element.clear()
            elif element.tag == _MERGE:
                column, first, _, last = range_boundaries(element.get("ref"))
                merges.setdefault(first, []).append((column - 1, last))
    return merges, formulas


def _shown(cell: Any, formulas: set[str]) -> Any:
    value = cell.value
    if value is None:
        place = formulas and getattr(cell, "coordinate", None)
        return Unreadable(_NO_VALUE.format(place)) if place and place in formulas else None
    if cell.data_type == "e":
        return Unreadable(f"Cell {cell.coordinate} holds the error {value}.")
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime):
        is_date = value.time() == time() and is_datetime(cell.number_format.lower()) == "date"
        return value.date() if is_date else value
    if type(value) in (int, float) and value >= 0 and value % 1 == 0 and "00" in cell.number_format:
        return _code(int(value), cell.number_format) or value
    return value


def _code(number: int, format: str) -> str | None:
    """A number whose format pads it with zeros, such as `00000` or `"ID-"000`, is a code."""
    parts = _FORMAT_PART.findall(format.split(";")[0])
    if {part[3] for part in parts} - {""} != {"0"}:
        return None
    places = sum(part[3] == "0" for part in parts)
    padded = str(number).zfill(places)
    digits = iter([padded[: len(padded) - places + 1], *padded[len(padded) - places + 1 :]])
    return "".join(next(digits) if part[3] else "".join(part) for part in parts)
