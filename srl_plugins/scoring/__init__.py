"""The official scores, computed in process from sentences."""

from srl_plugins.scoring.counts import Counts
from srl_plugins.scoring.dependency import DependencyScores
from srl_plugins.scoring.significance import bootstrap_interval, randomisation_test
from srl_plugins.scoring.spans import SpanScores

__all__ = ["Counts", "DependencyScores", "SpanScores", "bootstrap_interval", "randomisation_test"]
