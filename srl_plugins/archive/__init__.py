"""What goes into a model's file, what is checked on the way out, and the ready models."""

from srl_plugins.archive.compaction import compact_archive
from srl_plugins.archive.guard import check_access
from srl_plugins.archive.model import ArchivedModel
from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.archive.ready_models import ready_archive

__all__ = [
    "ArchivedModel",
    "asset_name",
    "check_access",
    "compact_archive",
    "ready_archive",
    "stored_files",
]
