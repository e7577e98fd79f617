"""Documents to label, from text files, folders, tables and standard input."""

import json
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.decoding import decode, text_lines
from srl_plugins.corpus.files import READ_ERRORS, corpus_files
from srl_plugins.tables import sources
from srl_plugins.tables.formats import (
    OTHER_DOCUMENTS,
    TEXT_SUFFIXES,
    format_of,
    is_packed_twice,
    suffix_of,
)
from srl_plugins.tables.rows import COLUMNS

logger = logging.getLogger(__name__)

_TEXT_COLUMNS = ("text", "sentence", "body", "content")
_OTHER_ENCODING = (
    "is not in the expected encoding, or holds a NUL. Give --encoding; Excel and Notepad on "
    "Windows may save as cp1252 or utf-16."
)


@dataclass(frozen=True)
class Document:
    """A text with its `id` and the cells that are `kept` with it, or else an `error`."""

    id: Any
    text: str = ""
    kept: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass(frozen=True)
class DocumentReader:
    """Streams the documents of files, folders and globs. `-` is standard input.

    Args:
        lines: each line of a text file is a document.
        text_column, id_column: by default a column with a usual name, such as `text` and `id`.
        keep_columns: carried into each row of the document.
        format: one of `FORMATS` or `text`, in place of what the files' names say.
        delimiter: of a CSV file; by default what its header shows.
        sheet: of an Excel file; by default the first.
    """

    lines: bool = False
    text_column: str | None = None
    id_column: str | None = None
    keep_columns: Sequence[str] = ()
    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None

    @property
    def kept_names(self) -> list[str]:
        """A column that has the name of one of ours is carried as `input_NAME`."""
        return [f"input_{name}" if name in COLUMNS else name for name in self.keep_columns]

    def files(self, locations: Sequence[str]) -> list[Path]:
        """Of a folder's files, those whose kind is unknown are left out, with a warning."""
        found = []
        for location in locations:
            paths = [Path(location)] if location == "-" else corpus_files(location)
            if Path(location).is_dir() and not self.format:
                known = [p for p in paths if format_of(p) or suffix_of(p) in TEXT_SUFFIXES]
                if others := sorted(set(paths) - set(known)):
                    message = "Left out %d files that are neither text nor tables, such as %s."
                    logger.warning(message, len(others), others[0])
                paths = known
            found += paths
        if not found:
            raise CorpusError(f"{', '.join(locations)} holds no text file or table.")
        is_all_text = all((self.format or format_of(path) or "text") == "text" for path in found)
        if is_all_text and (self.text_column or self.id_column or self.keep_columns):
            raise CorpusError("Plain text has no columns. If it is a table, give its --format.")
        return list(dict.fromkeys(found))

    def documents(self, files: Sequence[Path]) -> Iterator[Document]:
        """A row without an id gets its number, and with several files its file's name too."""
        for path in files:
            prefix = f"{path.as_posix()}:" if len(files) > 1 else ""
            try:
                yield from self._documents(path, prefix)
            except CorpusError as error:
                if len(files) == 1:
                    raise
                yield Document(path.as_posix(), error=str(error))
            except READ_ERRORS as error:
                yield Document(path.as_posix(), error=f"The file cannot be read ({error}).")

    def _documents(self, path: Path, prefix: str) -> Iterator[Document]:
        kind = self.format or format_of(path) or "text"
        if not self.format and (suffix_of(path) in OTHER_DOCUMENTS or is_packed_twice(path)):
            raise CorpusError(f"{path} cannot be read. Save it as plain text, CSV or .xlsx.")
        names = [self.text_column.lower()] if self.text_column else _TEXT_COLUMNS
        if kind in ("excel", "parquet"):
            table = (
                sources.excel_table(path, self.sheet, names)
                if kind == "excel"
                else sources.parquet_table(path)
            )
            yield from self._rows(table, path, prefix)
            return
        opened: Any = (
            nullcontext(sys.stdin.buffer) if str(path) == "-" else xopen(path, "rb", threads=0)
        )
        with opened as stream:
            if kind == "text":
                yield from self._texts(stream, path, prefix)
            elif kind == "jsonl":
                yield from self._rows(sources.json_lines_table(stream, self.encoding), path, prefix)
            else:
                delimiter = self.delimiter or ("\t" if kind == "tsv" else None)
                table = sources.delimited_table(stream, self.encoding, delimiter, names)
                yield from self._rows(table, path, prefix)

    def _texts(self, stream: IO[bytes], path: Path, prefix: str) -> Iterator[Document]:
        if not self.lines:
            yield _document(path.as_posix(), decode(stream.read(), self.encoding))
            return
        for number, line in enumerate(text_lines(stream, self.encoding), start=1):
            if line.strip():
                yield _document(f"{prefix}{number}", line.rstrip("\n"))

    def _rows(self, table: sources.Table, path: Path, prefix: str) -> Iterator[Document]:
        header, rows = table
        if not header:
            yield Document(path.as_posix(), error="The file has no header, or no readable row.")
            return
        if _is_garbled("".join(header)):
            raise CorpusError(f"{path} {_OTHER_ENCODING}")
        named = [_column(name, header, path) for name in (self.text_column, self.id_column)]
        text = named[0] or _text_column(header, path)
        key = named[1] or next((name for name in header if name.lower() == "id"), None)
        kept = [_column(name, header, path) or "" for name in self.keep_columns]
        for number, row in enumerate(rows, start=1):
            place = f"{prefix}{'row ' * bool(key)}{number}"  # unlike any number in an id column
            if isinstance(row, str):
                yield Document(place, error=row)
            else:
                given = row.get(key) if key else None
                cells = dict(zip(self.kept_names, map(row.get, kept), strict=True))
                yield _document(place if given in (None, "") else given, row.get(text), cells)


def _document(id: Any, text: Any, kept: dict[str, Any] | None = None) -> Document:
    if text is None or text != text or (isinstance(text, str) and not text.strip()):
        return Document(id, error="It has no text.")
    if not isinstance(text, str):
        return Document(id, error=f"It holds {type(text).__name__} data, and no text.")
    others = (
        json.dumps([id, kept], ensure_ascii=False, default=str)
        if kept or not isinstance(id, str)
        else id
    )
    if _is_garbled(text) or _is_garbled(others):
        return Document(id, error=f"It {_OTHER_ENCODING}")
    return Document(id, text, kept or {})


def _is_garbled(text: str) -> bool:
    """Bytes that did not decode are lone surrogates, and UTF-16 read as UTF-8 has zeros."""
    return "\0" in text or not (text.isascii() or text.encode(errors="replace").decode() == text)


def _column(name: str | None, header: list[str], path: Path) -> str | None:
    """The one column with that name, in this case or else in any."""
    if name is None:
        return None
    found = [own for own in header if own == name] or [
        o for o in header if o.lower() == name.lower()
    ]
    if len(found) != 1:
        raise CorpusError(
            f"{path} has {len(found) or 'no'} columns named {name!r}. {_listed(header)}"
        )
    return found[0]


def _text_column(header: list[str], path: Path) -> str:
    named = list(filter(None, header))
    usual = [name for name in named if name.lower() in _TEXT_COLUMNS]
    if len(usual) == 1:
        return usual[0]
    if len(named) == 1 and len(named[0].split()) < 3 and named[0][-1] not in ".!?":
        return named[0]
    hint = " If its first line is no header, give --format text --lines." * (len(named) == 1)
    raise CorpusError(
        f"Say with --text-column which is the text of {path}. {_listed(header)}{hint}"
    )


def _listed(header: list[str]) -> str:
    return f"Its columns are {', '.join(map(repr, header))}."
