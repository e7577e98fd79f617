"""Texts to label, from documents, tables, folders and standard input."""

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import READ_ERRORS
from srl_plugins.documents import DocumentError, ExtractedText, extract_text
from srl_plugins.documents.extraction import OTHER_ENCODING, Place, is_garbled
from srl_plugins.tables.folders import input_files
from srl_plugins.tables.formats import FORMATS, input_format_of
from srl_plugins.tables.header import Merged, Table, Unreadable
from srl_plugins.tables.metadata import FILE_COLUMNS, metadata_of_files
from srl_plugins.tables.output_columns import free_names
from srl_plugins.tables.rows import COLUMNS
from srl_plugins.tables.sources import STANDARD_INPUT, name_of, open_tables, opened, read_lines

logger = logging.getLogger(__name__)

_TEXT_COLUMNS = ("text", "sentence", "body", "content")
_FILE_ERRORS: tuple[type[Exception], ...] = (CorpusError, DocumentError, *READ_ERRORS)


@dataclass(frozen=True)
class Document:
    """A text with its `id` and the cells that are `kept` with it, or else an `error`.

    Attributes:
        source: the `file` and `sheet` of a table's row, where there are several.
        places: the offset at which each page or cue starts, with its number or time.
        location: the file and row, for messages. It is empty for a whole file.
        warnings: of parts that could not be read.
    """

    id: Any
    text: str = ""
    kept: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    source: dict[str, str] = field(default_factory=dict)
    places: tuple[Place, ...] = ()
    location: str = field(default="", compare=False)
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class DocumentReader:
    """Streams the documents of files, folders and globs. `-` is standard input.

    Args:
        lines: each line of a plain text file is a document.
        text_column, id_column: by default a column with a usual name, such as `text` and `id`.
        keep_columns: carried into each row of the document.
        format: one of `INPUT_FORMATS`, in place of what the files' names say.
        delimiter: of a CSV file; by default what its header shows.
        sheet: of an Excel file; by default every visible one.
        metadata: a table with a row for each file. `keep_columns` then chooses among its columns.
        file_column: the column of `metadata` that names the files; by default one like `file`.
    """

    lines: bool = False
    text_column: str | None = None
    id_column: str | None = None
    keep_columns: Sequence[str] = ()
    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    metadata: str | Path | None = None
    file_column: str | None = None

    @property
    def kept_names(self) -> list[str]:
        """A column that has the name of one of ours is carried as `input_NAME`."""
        return list(free_names(self.keep_columns, COLUMNS).values())

    def files(self, locations: Sequence[str]) -> list[Path]:
        """A folder's earlier outputs and files of unknown kinds are left out, with a warning."""
        files = input_files(locations, any_suffix=bool(self.format))
        if self.metadata:
            table = Path(self.metadata).expanduser()
            files = [file for file in files if file == STANDARD_INPUT or not file.samefile(table)]
            if not files:
                raise CorpusError(f"There is no input besides the metadata, {table}.")
        has_columns = (
            self.text_column or self.id_column or (self.keep_columns and not self.metadata)
        )
        if has_columns and not any(self._format(file) in FORMATS for file in files):
            raise CorpusError(
                "A document has no columns. If it is a table, give its --format. To add columns "
                "to documents, give --metadata."
            )
        return files

    def documents(self, files: Sequence[Path]) -> Iterator[Document]:
        """A row without an id gets its number, and with several files its file's name too."""
        metadata = self._metadata(files)
        for path in files:
            try:
                for document in self._documents(path, len(files) > 1):
                    yield replace(document, kept=metadata[path]) if metadata else document
            except _FILE_ERRORS as error:
                if len(files) == 1:
                    raise CorpusError(f"{name_of(path)}: {_cause(error)}") from None
                yield Document(name_of(path), error=_cause(error))

    def _format(self, path: Path) -> str | None:
        return self.format or input_format_of(path)

    def _metadata(self, files: Sequence[Path]) -> Mapping[Path, dict[str, Any]]:
        if not self.metadata:
            return {}
        path = Path(self.metadata).expanduser()
        if (format := input_format_of(path)) is None or format not in FORMATS:
            raise CorpusError(f"{path}: The metadata must be a table, such as a .csv or .xlsx.")
        names = [self.file_column.lower()] if self.file_column else FILE_COLUMNS
        try:
            tables = open_tables(path, format, names, self.encoding)
            found = metadata_of_files(tables, files, self.file_column, self.keep_columns)
        except _FILE_ERRORS as error:
            raise CorpusError(f"{path}: {_cause(error)}") from None
        return {
            file: {new: cells[name] for name, new in free_names(cells, COLUMNS).items()}
            for file, cells in found.items()
        }

    def _documents(self, path: Path, is_one_of_many: bool) -> Iterator[Document]:
        format, name = self._format(path), name_of(path)
        if format is not None and format in FORMATS:
            names = [self.text_column.lower()] if self.text_column else _TEXT_COLUMNS
            for table in open_tables(
                path, format, names, self.encoding, self.delimiter, self.sheet
            ):
                source = {"file": name} if is_one_of_many else {}
                location = f"{name}, sheet {table.sheet!r}" if table.sheet else name
                try:
                    source |= {"sheet": table.sheet} if table.sheet else {}
                    yield from self._rows(table, source, location)
                except CorpusError as error:
                    if not table.sheet:
                        raise
                    yield Document(location, error=str(error))
        elif self.lines and format in ("text", None):
            yield from self._lines(path, f"{name}:" * is_one_of_many)
        else:
            with opened(path) as stream:
                yield whole_file(name, extract_text(stream, self.format, self.encoding, name=name))

    def _lines(self, path: Path, prefix: str) -> Iterator[Document]:
        with opened(path) as stream:
            for number, line in enumerate(read_lines(stream, self.encoding), start=1):
                if isinstance(line, Unreadable) or line.strip():
                    text = line if isinstance(line, Unreadable) else line.rstrip("\r\n")
                    location = f"{name_of(path)}, line {number}"
                    yield _document(f"{prefix}{number}", text, {}, location=location)

    def _rows(self, table: Table, source: dict[str, str], location: str) -> Iterator[Document]:
        if table.error or not table.header:
            raise CorpusError(table.error or "It has no header, or no readable row.")
        if is_garbled("".join(table.header)):
            raise CorpusError(OTHER_ENCODING)
        if table.has_titles:
            logger.warning("%s: the header is taken to be the row %s.", location, table.header)
        text = table.column(self.text_column or _text_column(table))
        key = self.id_column or ("id" if table.usual_columns(["id"]) else None)
        key = key and table.column(key)
        wanted = () if self.metadata else self.keep_columns
        kept = {new: table.column(name) for name, new in free_names(wanted, COLUMNS).items()}
        used = dict.fromkeys(filter(None, [text, key, *kept.values()]))
        prefix = "".join(f"{part}:" for part in source.values()) + "row " * bool(key)
        for number, row in enumerate(table.rows(used), start=1):
            place, where = f"{prefix}{number}", f"{location}, row {number}"
            if isinstance(row, Unreadable):
                yield Document(place, error=row.cause, location=where)
            elif row and not isinstance(row.get(text), Merged):
                cells, warnings = _values({column: row.get(column) for column in used}, text)
                if (given := cells.get(key)) not in (None, ""):
                    place, where = given, f"{where}, id {given!s:.80}"
                values = {name: cells[column] for name, column in kept.items()}
                details = {"source": source, "location": where, "warnings": warnings}
                yield _document(place, row.get(text), values, **details)


def whole_file(name: str, extracted: ExtractedText) -> Document:
    error = None if extracted.text.strip() else "It has no text."
    return Document(
        name, extracted.text, error=error, places=extracted.places, warnings=extracted.warnings
    )


def _cause(error: Exception) -> str:
    is_ours = isinstance(error, CorpusError | DocumentError)
    return str(error) if is_ours else f"The file cannot be read ({error})."


def _values(cells: dict[str, Any], text: str) -> tuple[dict[Any, Any], tuple[str, ...]]:
    """A cell that cannot be read is left empty, with a warning unless it is the text."""
    values = {key: cell.value if isinstance(cell, Merged) else cell for key, cell in cells.items()}
    bad = {key: cell.cause for key, cell in values.items() if isinstance(cell, Unreadable)}
    return values | dict.fromkeys(bad), tuple(bad[key] for key in bad if key != text)


def _document(id: Any, text: Any, kept: dict[str, Any], **details: Any) -> Document:
    if isinstance(text, Unreadable):
        error = text.cause
    elif text is None or text != text or (isinstance(text, str) and not text.strip()):
        error = "It has no text."
    elif not isinstance(text, str):
        error = f"It holds {type(text).__name__} data, and no text."
    elif is_garbled(text) or is_garbled(json.dumps([id, kept], ensure_ascii=False, default=str)):
        error = OTHER_ENCODING
    else:
        return Document(id, text, kept, **details)
    return Document(id, error=error, **details)


def _text_column(table: Table) -> str:
    named, usual = list(filter(None, table.header)), table.usual_columns(_TEXT_COLUMNS)
    if len(named) == 1 and (other := _other_header(table, named[0])):
        raise CorpusError(
            f"Its header may be {named[0]!r}, or that may be a title above the header {other!r}. "
            "Say with --text-column which is the header."
        )
    if len(usual) == 1:
        return usual[0]
    if len(named) == 1 and re.search(r"\w[,;\t|]\"?\w", named[0]):
        raise CorpusError(
            f"Its whole header is one cell, {named[0]!r}. Give --delimiter, or if a spreadsheet "
            "put each row into one cell, use the file as it was before."
        )
    # Among several sheets, one with a single column is likely to hold notes.
    if len(named) == 1 and _may_be_name(named[0]) and not table.sheet:
        return named[0]
    hint = " If its first line is no header, give --format text --lines." * (len(named) == 1)
    raise CorpusError(f"Say with --text-column which column is the text. {table.listed}{hint}")


def _other_header(table: Table, header: str) -> str | None:
    """A cell of a table's only column that looks as much like its header as `header` does."""
    cells = table.preview[:-1]  # a header has a row below it
    if header.lower() in _TEXT_COLUMNS:
        others = [cell for cell in cells[:1] if cell.lower() in _TEXT_COLUMNS]
    else:
        others = [cell for cell in cells if cell.lower() in _TEXT_COLUMNS]
        # A title has a capital. A header is one word, and short answers seldom come alone.
        if not header.islower() and not any(map(_may_be_name, table.preview[1:])):
            others += (cell for cell in cells[:1] if cell.isidentifier())
    return next((cell for cell in others if cell != header), None)


def _may_be_name(cell: str) -> bool:
    return len(cell.split()) < 3 and not re.search(r"[.!?。！？]\W*$|[,，;\t|]", cell)
