"""Building corpora from their public sources."""

from srl_plugins.preparation.ewt import prepare_ewt
from srl_plugins.preparation.frames import prepare_frames

__all__ = ["prepare_ewt", "prepare_frames"]
