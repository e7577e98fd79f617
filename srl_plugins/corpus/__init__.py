"""The one data model, and the file formats that read into it and write from it."""

from srl_plugins.corpus.files import CorpusError
from srl_plugins.corpus.formats import detect_format, read_corpus, write_corpus
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Tree

__all__ = [
    "Argument",
    "CorpusError",
    "Frame",
    "Sentence",
    "Tree",
    "detect_format",
    "read_corpus",
    "write_corpus",
]
