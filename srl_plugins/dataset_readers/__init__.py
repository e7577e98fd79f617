"""Corpus files to AllenNLP instances."""

from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.dataset_readers.sentence_field import sentence_of
from srl_plugins.dataset_readers.span import SpanReader

__all__ = ["SentenceReader", "SpanReader", "read_location", "sentence_of"]
