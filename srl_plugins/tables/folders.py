"""Which files of a folder or glob are inputs."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import READ_ERRORS, corpus_files, distinct_files, suffix_of
from srl_plugins.corpus.jobs import UNFINISHED
from srl_plugins.documents import DocumentError
from srl_plugins.tables.formats import format_of, input_format_of
from srl_plugins.tables.sources import STANDARD_INPUT, open_tables

logger = logging.getLogger(__name__)

# The columns by which a table of frames is known, and those of a file of extracted texts.
_OUTPUT_COLUMNS = {"sentence_index", "predicate_index", "roleset"}, {"id", "text", "place_starts"}


def input_files(locations: Sequence[str], any_suffix: bool = False) -> list[Path]:
    """Each file once. Those that are left out are counted by kind, in one warning."""
    found, skipped = [], list[str]()
    for location in locations:
        path = Path(location).expanduser()
        if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
            found.append(path)
            continue
        for file in corpus_files(location, skipped.append):
            if file.suffix == UNFINISHED or is_output(file):
                skipped.append("earlier output")
            elif path.is_dir() and not (any_suffix or input_format_of(file)):
                skipped.append(suffix_of(file))
            else:
                found.append(file)
    files = distinct_files(found, skipped.append)
    report_skipped(skipped)
    if not files:
        raise CorpusError(f"{', '.join(locations)} holds no document or table.")
    return files


def report_skipped(kinds: Sequence[str]) -> None:
    if kinds:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in Counter(kinds).most_common())
        logger.warning("Left out %d of the files: %s.", len(kinds), counts)


def is_output(path: Path) -> bool:
    """Whether it is a table that `srl-label` wrote."""
    if not (format := format_of(path)):
        return False
    with (
        suppress(CorpusError, DocumentError, *READ_ERRORS),
        closing(open_tables(path, format, ["predicate_index"])) as tables,  # type: ignore[type-var]
    ):
        header = set(next(tables).header)
        is_empty = format == "jsonl" and not path.stat().st_size
        return is_empty or any(columns <= header for columns in _OUTPUT_COLUMNS)
    return False
