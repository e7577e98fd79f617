"""An archive's config comes from someone else, so it may not reach outside the archive.

AllenNLP's `load_archive`, `cached_path` and registry call these checks through hooks. What the user
repeats in the overrides is theirs, and passes.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from pathlib import Path
from typing import Any, Optional

from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError

# Arguments that the loader fills in, or that run other people's code.
_RESERVED_KEYS = ("serialization_dir", "restoring", "data_path", "trust_remote_code")

_opening: ContextVar[Optional[tuple[Path, set[str]]]] = ContextVar("opening", default=None)
# Commands build parts of a config after `load_archive` has returned, so this outlives it.
_stored_names: set[str] = set()


@contextmanager
def opening(folder: str, stored: Any, overrides: Any) -> Iterator[None]:
    """Guards the building of a model and readers from the unpacked archive in `folder`."""
    requested = {value for _, value in _leaves(overrides) if isinstance(value, str)}
    for key, value in _leaves(stored):
        if key in _RESERVED_KEYS and value:
            raise ConfigurationError(f"The archive's config sets {key!r}, which no archive may.")
        if isinstance(value, str) and "." in value:
            _stored_names.add(value)
    _stored_names.difference_update(requested)
    token = _opening.set((Path(folder).resolve(), requested))
    try:
        yield
    finally:
        _opening.reset(token)


def check_access(location: str | PathLike[str]) -> None:
    """Call it before reading a file, address or hub model that a config names."""
    if (state := _opening.get()) is None:
        return
    folder, requested = state
    path = Path(location)
    inside = path.resolve().is_relative_to(folder) and path.exists()
    if not inside and str(location) not in requested:
        raise ConfigurationError(
            f"The archive's config asks for {location}, which the archive does not hold. "
            "If you trust it, give that value again in --overrides."
        )


def check_class_name(name: str) -> None:
    """A stored `module.Class` must be a configurable class that is imported already."""
    module, _, attribute = name.rpartition(".")
    found = vars(sys.modules[module]).get(attribute) if module in sys.modules else None
    if name in _stored_names and not (isinstance(found, type) and issubclass(found, FromParams)):
        raise ConfigurationError(
            f"The archive's config asks for the class {name}, and an archive may not import "
            f"code. If you trust {module}, import it first, or give it to --include-package."
        )


def _leaves(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, key)
    else:
        yield key, value
