"""Reading inputs and writing shards. Ray's processes for those tasks import this, and no torch."""

import io
import json
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import pyarrow
import pyarrow.parquet
from more_itertools import chunked
from pyarrow.fs import FileSelector, FileSystem, FileType, LocalFileSystem
from ray.data.datasource import BlockBasedFileDatasink, FileBasedDatasource

from srl_plugins.corpus.files import COMPRESSED_SUFFIXES, distinct_files, open_file, walk
from srl_plugins.tables import write_table
from srl_plugins.tables.folders import report_skipped
from srl_plugins.tables.header import Unreadable
from srl_plugins.tables.sources import read_lines

_LINES_AT_A_TIME = 10_000
_COMPRESSIONS = "|".join(map(re.escape, COMPRESSED_SUFFIXES))
# A hidden folder, or a file that is hidden and is not named as data. `._` marks macOS's leftovers.
_NO_INPUT = re.compile(
    rf"(^|/)([._][^/]*/|\._|~\$|[._](?![^/]*\.(jsonl?|parquet)({_COMPRESSIONS})?$))"
)
_NAMED_IN_A_WARNING = 5

logger = logging.getLogger(__name__)


def input_files(filesystem: FileSystem, source: str) -> list[str]:
    """A file itself, or those under a folder. Ray's own listing leaves some out without a word."""
    if (kind := filesystem.get_file_info(source).type) == FileType.File:
        return [source]
    if isinstance(filesystem, LocalFileSystem) and kind == FileType.Directory:
        kinds: list[str] = []  # Arrow's listing goes round a loop of links
        files = distinct_files(sorted(walk(Path(source), kinds.append)), kinds.append)
        report_skipped(kinds)
        paths = [file.as_posix() for file in files]
    else:
        selector = FileSelector(source, allow_not_found=True, recursive=True)
        paths = sorted(file.path for file in filesystem.get_file_info(selector) if file.is_file)
    paths = [path for path in paths if not path.endswith("/_SUCCESS")]
    skipped = dict.fromkeys(path for path in paths if _NO_INPUT.search(path.removeprefix(source)))
    if skipped:
        named = ", ".join(list(skipped)[:_NAMED_IN_A_WARNING])
        logger.warning("Left out %d hidden files, such as %s.", len(skipped), named)
    return [path for path in paths if path not in skipped]


def unpacked(file: pyarrow.NativeFile) -> IO[bytes]:
    """Arrow lacks xz, so a file is opened as it is and unpacked as everywhere else."""
    return open_file(io.BufferedReader(file))


class Lines(FileBasedDatasource):
    """Unparsed lines, since Ray's JSON reader ends at a bad one and wants one type for each key."""

    def _open_input_source(self, filesystem: Any, path: str, **_options: Any) -> Any:
        return filesystem.open_input_stream(path, compression=None)

    def _read_stream(self, f: pyarrow.NativeFile, path: str) -> Iterator[pyarrow.Table]:
        with unpacked(f) as stream:
            lines = enumerate(read_lines(stream, None), start=1)
            filled = (pair for pair in lines if not isinstance(pair[1], str) or pair[1].strip())
            for chunk in chunked(filled, _LINES_AT_A_TIME):
                rows = [_line_row(path, number, line) for number, line in chunk]
                yield pyarrow.Table.from_pylist(rows)


def _line_row(path: str, number: int, line: str | Unreadable) -> dict[str, Any]:
    text, error = ("", line.cause) if isinstance(line, Unreadable) else (line, "")
    content = text.encode(errors="surrogateescape")
    return {"file": path, "number": number, "line": content, "error": error}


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
            yield pyarrow.Table.from_batches([batch]).append_column("file", [[path] * len(batch)])


class Shards(BlockBasedFileDatasink):
    """A shard is named after its task, so a task that is retried replaces its own file.

    Workers send a line of JSON for each input: its record, or for a table the list of its rows.
    """

    # The format and the columns, if the shards are to hold a table.
    table: tuple[str, list[str]] | None = None

    def write_block_to_file(self, block: Any, file: pyarrow.NativeFile) -> None:
        lines = block.to_arrow()["line"].to_pylist()
        if self.table is None:
            file.write("".join(lines).encode())
            return
        rows = (row for line in lines for row in json.loads(line))
        write_table(content := io.BytesIO(), *self.table, rows, {"page": int})
        file.write(content.getvalue())
