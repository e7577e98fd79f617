"""Joining a table of metadata to files, by their names."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import COMPRESSED_SUFFIXES
from srl_plugins.documents.extraction import OTHER_ENCODING, is_garbled
from srl_plugins.tables.header import Merged, Table, Unreadable

logger = logging.getLogger(__name__)

FILE_COLUMNS = ("file", "filename", "file_name", "file name", "path", "document")


def metadata_of_files(
    tables: Iterable[Table],
    files: Sequence[Path],
    file_column: str | None,
    columns: Sequence[str],
) -> dict[Path, dict[str, Any]]:
    """Each file's cells: those of `columns`, or all. A file without a row has empty ones.

    A row names a file by the end of its path, with or without the suffix.
    """
    named: defaultdict[str, list[Path]] = defaultdict(list)
    for file in files:
        for name in _names(file):
            named[name].append(file)
    found: dict[Path, dict[str, Any]] = {}
    unmatched = []
    for name, cells in _rows(tables, file_column, columns):
        matches = named.get(_normal(name), [])
        if len(matches) > 1:
            raise CorpusError(f"{name!r} fits both {matches[0]} and {matches[1]}. Give its path.")
        if not matches:
            unmatched.append(name)
        elif found.setdefault(matches[0], cells) != cells:
            raise CorpusError(f"It has two different rows for {matches[0]}.")
    if not found:
        example = f", such as {unmatched[0]!r}," if unmatched else ""
        raise CorpusError(f"None of its names{example} is that of an input, such as {files[0]}.")
    if unmatched:
        message = "%d of the metadata's rows name no input, such as %r."
        logger.warning(message, len(unmatched), unmatched[0])
    if missing := [file for file in files if file not in found]:
        logger.warning("%d of the files have no metadata, such as %s.", len(missing), missing[0])
    empty = {column: None for cells in found.values() for column in cells}
    return {file: empty | found.get(file, {}) for file in files}


def _rows(
    tables: Iterable[Table], file_column: str | None, columns: Sequence[str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """From the first table that has a column of file names. A workbook may hold notes too."""
    listed = ""
    for table in tables:
        if table.error or is_garbled("".join(table.header)):
            raise CorpusError(table.error or OTHER_ENCODING)
        listed = listed or table.listed
        keys = table.usual_columns([file_column.lower()] if file_column else FILE_COLUMNS)
        if len(keys) == 1:
            break
    else:
        raise CorpusError(f"Say with --file-column which column names the files. {listed}")
    key = table.column(keys[0])
    others = [column for column in table.header if column and column != key]
    kept = {name: table.column(name) for name in columns or others}
    for number, row in enumerate(table.rows({key, *kept.values()}), start=1):
        if isinstance(row, Unreadable):
            raise CorpusError(f"Row {number}: {row.cause}")
        cells = {name: _value(row.get(column), number) for name, column in kept.items()}
        if (name := _value(row.get(key), number)) not in (None, ""):
            yield str(name), cells


def _value(cell: Any, row: int) -> Any:
    value = cell.value if isinstance(cell, Merged) else cell
    if isinstance(value, str) and is_garbled(value):
        raise CorpusError(f"Row {row}: {OTHER_ENCODING}")
    if isinstance(value, Unreadable):
        logger.warning("Row %d of the metadata: %s", row, value.cause)
        return None
    return value


def _names(file: Path) -> set[str]:
    paths = {file, file.absolute()}
    paths |= {path.with_suffix("") for path in paths if path.suffix in COMPRESSED_SUFFIXES}
    paths |= {path.with_suffix("") for path in paths}
    parts = (path.parts[start:] for path in paths for start in range(len(path.parts)))
    return {_normal(Path(*end).as_posix()) for end in parts}


def _normal(name: str) -> str:
    """macOS and Windows ignore case, and spell accents and folders in other ways."""
    path = PurePosixPath(name.strip().replace("\\", "/"))
    return unicodedata.normalize("NFC", str(path)).casefold()
