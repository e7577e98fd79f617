"""AllenNLP metrics, thin over `scoring`. Every score is a fraction."""

from srl_plugins.metrics.base import SentenceMetric
from srl_plugins.metrics.share import Share

__all__ = ["SentenceMetric", "Share"]
