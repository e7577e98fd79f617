"""The two papers' analyses, of any system's output. Each takes sentences and returns plain JSON."""

from srl_plugins.analysis.comparison import compare
from srl_plugins.analysis.corpus_statistics import corpus_statistics
from srl_plugins.analysis.errors import oracle_corrections, role_confusion
from srl_plugins.analysis.hop_information import hop_information
from srl_plugins.analysis.scores import score

__all__ = [
    "compare",
    "corpus_statistics",
    "hop_information",
    "oracle_corrections",
    "role_confusion",
    "score",
]
