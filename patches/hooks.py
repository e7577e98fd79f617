"""Where an installed package may add behaviour: entry points in the group `allennlp.hooks`."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import Any


@cache
def _entry_points() -> EntryPoints:
    return entry_points(group="allennlp.hooks")


def hook(name: str, default: Callable[..., Any]) -> Callable[..., Any]:
    """The function that a package has installed under this name, or else `default`."""
    found = _entry_points().select(name=name)
    return next(iter(found)).load() if found else default


def installed_plugins() -> list[str]:
    return [point.module for point in _entry_points().select(name="plugin")]
