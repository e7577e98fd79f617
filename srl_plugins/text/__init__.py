"""Raw text: mending its layout, and splitting it into sentences and words."""

from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.text.conventions import Conventions
from srl_plugins.text.segmentation import Segmenter

__all__ = ["Conventions", "FrameLexicon", "Segmenter"]
