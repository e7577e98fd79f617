"""The rows of an unfinished table, in a file from which a killed job can go on.

Excel and Parquet files cannot be added to, and a wide table's columns are known only at the end.
So rows go here first, a JSON line for each document after one for the job's settings.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from srl_plugins.corpus import CorpusError
from srl_plugins.tables.reading import Document
from srl_plugins.tables.rows import COLUMNS, Row

_KIND = "srl-label"


class Journal:
    """Counts what it holds: `documents`, `failures` among them, `row_count`, and `columns`."""

    def __init__(self, output: Path, settings: Any) -> None:
        self.path = output.with_name(f"{output.name}.unfinished")
        self._header = _line({_KIND: settings})
        self.documents = self.failures = self.row_count = 0
        self.columns: set[str] = set()
        self._types: dict[str, set[type]] = {}

    def start(self) -> None:
        if self.path.exists():
            raise CorpusError(f"{self.path} is an earlier job's. Give --resume, or delete it.")
        self.path.write_bytes(self._header)

    def resume(self, documents: Iterator[Document]) -> None:
        """Takes from `documents` those that are done. The file changes only if all of them fit."""
        if not self.path.exists():
            return self.start()
        with self.path.open("r+b") as file:
            if not self._header.startswith(file.readline()):
                raise CorpusError(f"{self.path} was begun with another model or other options.")
            size = len(self._header)
            for line in (own for own in file if own.endswith(b"\n")):
                entry, document = json.loads(line), next(documents, None)
                if document is None or entry["input"] != _digest(document):
                    raise CorpusError(
                        f"{self.path} was begun with other input: document {self.documents + 1} "
                        "differs. Delete it to start again."
                    )
                self._count(entry)
                size += len(line)
            file.seek(0)
            file.write(self._header)
            file.truncate(size)

    def add(self, done: list[tuple[Document, list[Row], bool]]) -> None:
        """Each document with its rows, and whether it failed."""
        entries = [
            {"input": _digest(own), "failed": failed, "kept": own.kept, "rows": rows}
            for own, rows, failed in done
        ]
        with self.path.open("ab") as file:
            file.writelines(map(_line, entries))
        for entry in entries:
            self._count(entry)

    def rows(self) -> Iterator[Row]:
        with self.path.open("rb") as file:
            next(file)
            for entry in (json.loads(line, parse_constant=lambda _: None) for line in file):
                yield from (row | entry["kept"] for row in entry["rows"])

    def types(self) -> dict[str, type]:
        """Of the ids and kept columns whose cells are all of one type."""
        found = {name: own - {type(None)} for name, own in self._types.items()}
        numbers = {name: {float} for name, own in found.items() if own == {int, float}}
        return {name: own.pop() for name, own in (found | numbers).items() if len(own) == 1}

    def _count(self, entry: dict[str, Any]) -> None:
        rows = entry["rows"]
        self.documents, self.failures = self.documents + 1, self.failures + entry["failed"]
        self.row_count += len(rows)
        self.columns.update(*(row.keys() - COLUMNS for row in rows if "role" not in row))
        for name, cell in ({"id": rows[0]["id"], **entry["kept"]} if rows else {}).items():
            too_large = type(cell) is int and cell.bit_length() > 63
            self._types.setdefault(name, set()).add(str if too_large else type(cell))


def _line(value: Any) -> bytes:
    return json.dumps(value, default=str).encode() + b"\n"


def _digest(document: Document) -> str:
    parts = document.id, document.text, document.kept, document.error
    return hashlib.blake2b(_line(parts), digest_size=8).hexdigest()
