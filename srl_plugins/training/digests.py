"""Hashes that tell whether what a run was made from has changed."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import corpus_files

_NAMES_FILES = re.compile(
    r".*_(data_path|files?)|path|props|words|senses|propositions|treebanks?|parsers|held_out"
    r"|gold_trees|outside_predicates|model_name"
)
_COMPONENT_KEYS = {"type", "model"}


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def file_digest(path: Path) -> str:
    status = path.stat()
    return _file_digest(path.resolve(), status.st_size, status.st_mtime_ns)


def config_digest(config: dict[str, Any]) -> str:
    """Of a config and of the local corpora, vectors and encoders that it names."""
    return digest(config, [file_digest(path) for path in named_files(config)])


def named_files(config: dict[str, Any]) -> Iterator[Path]:
    return _files(config, is_location=False)


@cache
def _file_digest(path: Path, *_version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files(value: Any, is_location: bool) -> Iterator[Path]:
    if isinstance(value, dict):
        inherited = is_location and _COMPONENT_KEYS.isdisjoint(value)
        for key, part in sorted(value.items()):
            if key not in ("split", "encoding"):
                yield from _files(part, inherited or bool(_NAMES_FILES.fullmatch(key)))
    elif isinstance(value, list):
        for part in value:
            yield from _files(part, is_location)
    elif isinstance(value, str) and is_location and value:
        with suppress(CorpusError):  # an address, or a model's name
            yield from corpus_files(re.sub(r"^\((.*)\)#.*", r"\1", value))
