"""Reading lines and writing shards. Ray's processes for those tasks import this, and no torch."""

import io
import json
import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow
import pyarrow.parquet
from more_itertools import chunked
from pyarrow.fs import FileSelector, FileSystem, FileType
from ray.data.datasource import BlockBasedFileDatasink, FileBasedDatasource

from srl_plugins.corpus.decoding import text_lines
from srl_plugins.tables import RowMaker, write_table

_LINES_AT_A_TIME = 10_000
# A hidden folder, or a file that is hidden and is not named as data. `._` marks macOS's leftovers.
_NO_INPUT = re.compile(r"(^|/)([._][^/]*/|\._|[._](?![^/]*\.(jsonl?|parquet)(\.(gz|bz2|zst))?$))")
_NAMED_IN_A_WARNING = 5

logger = logging.getLogger(__name__)


def input_files(filesystem: FileSystem, source: str) -> list[str]:
    """A file itself, or those under a folder. Ray's own listing leaves some out without a word."""
    if filesystem.get_file_info(source).type == FileType.File:
        return [source]
    found = filesystem.get_file_info(FileSelector(source, allow_not_found=True, recursive=True))
    paths = sorted(own.path for own in found if own.is_file and own.base_name != "_SUCCESS")
    skipped = dict.fromkeys(own for own in paths if _NO_INPUT.search(own.removeprefix(source)))
    if skipped:
        named = ", ".join(list(skipped)[:_NAMED_IN_A_WARNING])
        logger.warning("Left out %d hidden files, such as %s.", len(skipped), named)
    return [path for path in paths if path not in skipped]


class Lines(FileBasedDatasource):
    """Unparsed lines, since Ray's JSON reader ends at a bad one and wants one type for each key."""

    def _read_stream(self, f: pyarrow.NativeFile, path: str) -> Iterator[pyarrow.Table]:
        lines = enumerate(text_lines(f), start=1)
        for chunk in chunked(((n, line) for n, line in lines if line.strip()), _LINES_AT_A_TIME):
            places = [f"{path}:{number}" for number, _ in chunk]
            content = [line.encode(errors="surrogateescape") for _, line in chunk]
            yield pyarrow.table({"place": places, "line": content})


class ParquetRows(FileBasedDatasource):
    """Those of the `columns` that each file has. Ray's own reader passes over hidden files."""

    def __init__(self, paths: list[str], columns: Sequence[str], **options: Any) -> None:
        super().__init__(paths, **options)
        self._columns = columns

    def _open_input_source(self, filesystem: Any, path: str, **_options: Any) -> Any:
        return filesystem.open_input_file(path)

    def _read_stream(self, f: pyarrow.NativeFile, path: str) -> Iterator[pyarrow.Table]:
        file = pyarrow.parquet.ParquetFile(f)
        columns = [name for name in self._columns if name in file.schema_arrow.names]
        for batch in file.iter_batches(_LINES_AT_A_TIME, columns=columns):
            yield pyarrow.Table.from_batches([batch])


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
                logger.warning("%s: %s", record.get("id"), part["error"])
        rows = (row for record in records for row in maker.rows(record))
        write_table(content, format, columns, rows)
        file.write(content.getvalue())
