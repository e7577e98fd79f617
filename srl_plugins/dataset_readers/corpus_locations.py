"""Everything that can stand where a config or a command takes a corpus."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlparse

from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path

from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.files import StrPath
from srl_plugins.corpus.formats.chinese_propbank import read_chinese_propbank
from srl_plugins.corpus.formats.separate_files import read_layers

_LAYERS = {"props", "words", "senses"}
_RAW_CHINESE = {"propositions", "treebank", "split", "encoding"}


@contextmanager
def as_configuration_error() -> Iterator[None]:
    """`allennlp` prints that kind of error without a traceback."""
    try:
        yield
    except (CorpusError, OSError) as error:
        raise ConfigurationError(str(error)) from error


def local_path(location: StrPath) -> StrPath:
    """The location itself, or the cached download of an address."""
    if urlparse(str(location)).scheme not in ("http", "https", "s3", "gs", "hf"):
        return location
    try:
        return cached_path(str(location))
    except OSError as error:
        raise ConfigurationError(
            f"Cannot fetch {location}; give the path of a local copy instead. The cause: {error}"
        ) from error


def read_location(
    location: Any, encoding: str | None = None, expected_format: str | None = None
) -> Iterator[Sentence]:
    """The sentences at a location, as a config or `allennlp evaluate` names a corpus.

    A location is one of these, or a list of them:

    - a file, folder, glob or address;
    - `{"props": ..., "words": ..., "senses": ...}`, of which the last two are optional. `words`
      may be a treebank, as Universal Propositions 2.0 needs;
    - `{"propositions": ..., "treebank": ..., "split": ..., "encoding": ...}`: raw Chinese PropBank;
    - `{"path": ..., "encoding": ...}`: any of these, in an encoding of its own.

    The default encoding is UTF-8, and GB 18030 for the raw Chinese PropBank.
    """
    with as_configuration_error():
        if isinstance(location, list):
            for part in location:
                yield from read_location(part, encoding, expected_format)
        elif not isinstance(location, Mapping):
            yield from read_location({"props": location}, encoding, expected_format)
        elif set(location) == {"path", "encoding"}:
            yield from read_location(location["path"], location["encoding"], expected_format)
        elif {"props"} <= set(location) <= _LAYERS:
            paths = {layer: local_path(str(path)) for layer, path in location.items()}
            yield from read_layers(
                **paths, encoding=encoding or "utf-8", expected_format=expected_format
            )
        elif {"propositions", "treebank"} <= set(location) <= _RAW_CHINESE:
            yield from read_chinese_propbank(**{"encoding": encoding or "gb18030", **location})
        else:
            raise CorpusError(
                f"{dict(location)} is no corpus. Give 'props' with any of 'words' and "
                "'senses'; 'propositions' and 'treebank' with any of 'split' and 'encoding'; "
                "or 'path' and 'encoding'."
            )
