"""The kinds of table and of input, by their files' names."""

from importlib.util import find_spec
from pathlib import Path

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import COMPRESSED_SUFFIXES, suffix_of
from srl_plugins.documents.formats import DOCUMENT_FORMATS, DOCUMENT_OF_SUFFIX

FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "excel",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
FORMATS = tuple(dict.fromkeys(FORMAT_OF_SUFFIX.values()))
INPUT_FORMATS = (*DOCUMENT_FORMATS, *FORMATS)

_INPUT_OF_SUFFIX = {**DOCUMENT_OF_SUFFIX, **FORMAT_OF_SUFFIX, ".xlsm": "excel"}


def format_of(path: Path) -> str | None:
    """The format of a table."""
    return FORMAT_OF_SUFFIX.get(suffix_of(path))


def input_format_of(path: Path) -> str | None:
    """The format of a table or a document."""
    return _INPUT_OF_SUFFIX.get(suffix_of(path))


def is_packed_twice(path: Path) -> bool:
    """Excel and Parquet files are compressed already, and cannot be streamed through gzip."""
    return format_of(path) in ("excel", "parquet") and path.suffix.lower() in COMPRESSED_SUFFIXES


def check_installed(format: str | None) -> None:
    if format == "parquet" and not find_spec("pyarrow"):
        raise CorpusError("Parquet needs the extra 'parquet'. Run: pip install pyarrow")
