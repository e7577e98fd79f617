"""What AllenNLP's `cached_path` asks first about each file or address."""

import re
from os import PathLike

from srl_plugins.archive.guard import check_access
from srl_plugins.archive.ready_models import fetch_encoder, ready_archive


def is_archive(location: str) -> bool:
    """Whether a location that could also be a corpus names a model."""
    return location.startswith("srl:") or location.endswith(".tar.gz")


def resolve_location(location: str | PathLike[str]) -> str | PathLike[str]:
    """`srl://NAME` becomes a ready model's path, and an archive's config is held to its folder."""
    if ready := re.fullmatch(r"srl:[/\\]+(.*)", str(location)):  # pathlib drops a slash
        location = ready_archive(ready[1])
    check_access(location)
    if ready:  # this is the only way to a download, so no other archive can start one
        fetch_encoder(ready[1])
    return location
