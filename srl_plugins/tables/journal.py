"""The rows of an unfinished table, in a file from which a killed job can go on.

Excel and Parquet files cannot be added to, and a wide table's columns are known only at the end.
So rows go into the job's record first, as a JSON line for each document. It is the one JSON that
the package reads back, since it has to outlive the process.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.jobs import begin, can_resume, record_of
from srl_plugins.tables.output_columns import OutputColumns
from srl_plugins.tables.reading import Document
from srl_plugins.tables.rows import Row

# JSON has no such values, so a cell is stored with the name of its type. A datetime is a date too.
_TIMES: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}


class Journal:
    """Counts what it holds: `documents`, `failures` among them, `row_count`, and `columns`."""

    def __init__(self, output: Path, origin: Mapping[str, Any]) -> None:
        self.path, self._output, self._origin = record_of(output), output, origin
        self.documents = self.failures = self.row_count = 0
        self.columns = OutputColumns()

    def start(self) -> None:
        if self.path.exists():
            raise CorpusError(f"{self.path} is an earlier job's. Give --resume, or delete it.")
        begin(self.path, self._origin, self._output)

    def resume(self, documents: Iterator[Document]) -> None:
        """Takes from `documents` those that are done. The file changes only if all of them fit."""
        if not can_resume(self.path, self._origin, self._output):
            begin(self.path, self._origin, self._output)
            return
        with self.path.open("r+b") as file:
            size = len(file.readline())
            for line in (line for line in file if line.endswith(b"\n")):
                entry, document = json.loads(line), next(documents, None)
                if document is None or entry["input"] != _digest(document):
                    raise CorpusError(
                        f"{self.path} was begun with other input: document {self.documents + 1} "
                        "differs. Delete it to start again."
                    )
                self._count(document, entry["rows"], entry["failed"])
                size += len(line)
            file.truncate(size)

    def add(self, done: Iterable[tuple[Document, list[Row], bool]]) -> None:
        """Each document with its rows, and whether it failed."""
        with self.path.open("ab") as file:
            for document, rows, failed in done:
                kept = {name: _stored(cell) for name, cell in document.kept.items()}
                entry = {"input": _digest(document), "failed": failed, "kept": kept, "rows": rows}
                file.write(_line(entry | {"id": _stored(document.id)}))
                self._count(document, rows, failed)

    def rows(self) -> Iterator[Row]:
        with self.path.open("rb") as file:
            next(file)
            for entry in (json.loads(line, parse_constant=lambda _: None) for line in file):
                kept = {name: _restored(*cell) for name, cell in entry["kept"].items()}
                id = {"id": _restored(*entry["id"])}
                yield from self.columns.joined((row | id for row in entry["rows"]), kept)

    def _count(self, document: Document, rows: list[Row], failed: bool) -> None:
        self.documents, self.failures = self.documents + 1, self.failures + failed
        self.row_count += len(rows)
        self.columns.add(document.id, rows, document.kept)


def _stored(cell: Any) -> tuple[Any, str | None]:
    kind = next((name for name, kind in _TIMES.items() if isinstance(cell, kind)), None)
    return cell.isoformat() if kind else cell, kind


def _restored(cell: Any, kind: str | None) -> Any:
    return _TIMES[kind].fromisoformat(cell) if kind else cell


def _line(value: Any) -> bytes:
    return json.dumps(value, default=str).encode() + b"\n"


def _digest(document: Document) -> str:
    parts = document.id, document.text, document.kept, document.error
    return hashlib.blake2b(
        _line([*parts, document.source, document.places]), digest_size=8
    ).hexdigest()
