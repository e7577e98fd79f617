"""A registered Model for each method."""

from srl_plugins.models.base import Batch, SentenceModel
from srl_plugins.models.parser import ParserModel
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.models.srl import Encoded, SrlModel

__all__ = ["Batch", "Encoded", "ParserModel", "SentenceModel", "SrlModel", "predict_sentences"]
