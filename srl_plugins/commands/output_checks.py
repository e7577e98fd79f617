"""The one check that keeps a command from writing over what it reads."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError

from srl_plugins.archive.locations import resolve_location
from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import StrPath, corpus_files
from srl_plugins.corpus.formats.separate_files import layers_beside

_STANDARD_INPUT = 0


def check_output(output: StrPath | None, inputs: Iterable[Any], kind: str = "an input") -> None:
    """Refuses an output that is one of the inputs' files, under whatever name or link."""
    if output is None or not Path(output).is_file():
        return
    target = Path(output).stat()
    for file in input_files(list(inputs)):
        with suppress(OSError):
            if os.path.samestat(target, os.stat(file)):  # noqa: PTH116 (may be a descriptor)
                raise CorpusError(f"{output} is {kind}; write the result elsewhere.")


def input_files(location: Any) -> Iterator[Path | int]:
    """Every local file that a location may stand for, or 0 for standard input.

    A string is tried as a file, folder or glob, as JSON, and as a list with commas.
    """
    if isinstance(location, Mapping | list | tuple):
        for part in location.values() if isinstance(location, Mapping) else location:
            yield from input_files(part)
    elif location == "-":
        yield _STANDARD_INPUT
    elif isinstance(location, str | os.PathLike) and (text := str(location)):
        with suppress(CorpusError, ConfigurationError, OSError, ValueError):
            for path in corpus_files(resolve_location(text)):
                yield from (path, *layers_beside(path))
        try:
            parts = json.loads(f"[{text}]")
        except (ValueError, RecursionError):
            parts = text.split(",") if "," in text else []
        yield from input_files(parts)
