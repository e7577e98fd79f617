"""Finding a model's file. AllenNLP's `cached_path` calls `resolve_location` through a hook."""

import re
from os import PathLike
from pathlib import Path

from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path

from srl_plugins.archive.guard import check_access
from srl_plugins.archive.ready_models import fetch_encoder, ready_archive


def is_archive(location: str) -> bool:
    """Whether a location that could also be a corpus names a model."""
    return location.startswith("srl:") or location.endswith(".tar.gz")


def archive_file(location: str | PathLike[str]) -> Path:
    """The local file of an archive, for a job that cannot take a run's folder in its place."""
    if (file := Path(cached_path(location))).is_dir():
        raise ConfigurationError(f"{location} is a folder. Give its model.tar.gz.")
    return file


def resolve_location(location: str | PathLike[str]) -> str | PathLike[str]:
    """`srl://NAME` becomes a ready model's path, and an archive's config is held to its folder."""
    if ready := re.fullmatch(r"srl:[/\\]+(.*)", str(location)):  # pathlib drops a slash
        location = ready_archive(ready[1])
    check_access(location)
    if ready:  # this is the only way to a download, so no other archive can start one
        fetch_encoder(ready[1])
    return location
