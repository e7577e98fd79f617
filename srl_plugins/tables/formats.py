"""The kinds of table, by their files' names."""

from pathlib import Path

from srl_plugins.corpus.files import COMPRESSED_SUFFIXES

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
TEXT_SUFFIXES = (".txt", ".text", ".md", "")
OTHER_DOCUMENTS = (".xls", ".ods", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".json")


def suffix_of(path: Path) -> str:
    """In lower case, and before that of any compression."""
    return (Path(path.stem) if path.suffix in COMPRESSED_SUFFIXES else path).suffix.lower()


def format_of(path: Path) -> str | None:
    return FORMAT_OF_SUFFIX.get(suffix_of(path))


def is_packed_twice(path: Path) -> bool:
    """Excel and Parquet files are compressed already, and cannot be streamed through gzip."""
    return format_of(path) in ("excel", "parquet") and path.suffix.lower() in COMPRESSED_SUFFIXES
