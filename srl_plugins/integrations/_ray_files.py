"""Reading lines and writing shards. Ray's processes for those tasks import this, and no torch."""

import io
import json
import logging
from collections.abc import Iterator
from typing import Any

import pyarrow
from more_itertools import chunked
from ray.data.datasource import BlockBasedFileDatasink, FileBasedDatasource

from srl_plugins.corpus.decoding import text_lines
from srl_plugins.tables import RowMaker, write_table

_LINES_AT_A_TIME = 10_000


class Lines(FileBasedDatasource):
    """Unparsed lines, since Ray's JSON reader ends at a bad one and wants one type for each key."""

    def _read_stream(self, f: pyarrow.NativeFile, path: str) -> Iterator[pyarrow.Table]:
        lines = enumerate(text_lines(f), start=1)
        for chunk in chunked(((n, line) for n, line in lines if line.strip()), _LINES_AT_A_TIME):
            places = [f"{path}:{number}" for number, _ in chunk]
            content = [line.encode(errors="surrogateescape") for _, line in chunk]
            yield pyarrow.table({"place": places, "line": content})


class Shards(BlockBasedFileDatasink):
    """A shard is named after its task, so a task that is retried replaces its own file."""

    # The format, columns and rows of a table, if the shards are to hold one.
    table: tuple[str, list[str], RowMaker] | None = None

    def write_block_to_file(self, block: Any, file: pyarrow.NativeFile) -> None:
        lines = block.to_arrow()["record"].to_pylist()
        if self.table is None:
            file.write("".join(lines).encode())
            return
        format, columns, maker = self.table
        content = io.BytesIO()
        records = list(map(json.loads, lines))
        for record in records:
            for part in (own for own in (record, *record.get("sentences", ())) if "error" in own):
                logging.getLogger(__name__).warning("%s: %s", record.get("id"), part["error"])
        rows = (row for record in records for row in maker.rows(record))
        write_table(content, format, columns, rows)
        file.write(content.getvalue())
