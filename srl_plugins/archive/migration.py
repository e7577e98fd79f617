"""The config of an archive from an earlier release, in the form that this release builds."""

from collections.abc import Iterator
from typing import Any

from allennlp.common import FromParams

_PACKAGE = "srl_plugins."


def migrated_config(config: Any) -> Any:
    """A copy with today's class paths, and with today's form of an ensemble."""
    if isinstance(config, list):
        return list(map(migrated_config, config))
    if not isinstance(config, dict):
        return _current_path(config) if isinstance(config, str) else config
    config = {key: migrated_config(value) for key, value in config.items()}
    if weights := config.pop("ensemble_weights", None):
        config |= {"type": "srl_ensemble", "leader": config["type"], "weights": weights}
    return config


def _current_path(value: str) -> str:
    """A config may name one of our classes by its dotted path. Modules move; class names stay."""
    if not value.startswith(_PACKAGE):
        return value
    name = value.rpartition(".")[2]
    ours = (cls for cls in _subclasses(FromParams) if cls.__module__.startswith(_PACKAGE))
    return next((f"{cls.__module__}.{name}" for cls in ours if cls.__name__ == name), value)


def _subclasses(base: type) -> Iterator[type]:
    subclasses: list[type] = base.__subclasses__()
    for cls in subclasses:
        yield cls
        yield from _subclasses(cls)
