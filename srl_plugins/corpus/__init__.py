"""The one data model, and the file formats that read into it and write from it."""

from srl_plugins.corpus.files import CorpusError
from srl_plugins.corpus.formats.detection import detect_format, read_corpus, write_corpus
from srl_plugins.corpus.formats.frame_files import read_frame_files
from srl_plugins.corpus.sentence import Argument, Beliefs, Frame, Sentence, Tree
from srl_plugins.lexicon.rolesets import Role, Roleset

__all__ = [
    "Argument",
    "Beliefs",
    "CorpusError",
    "Frame",
    "Role",
    "Roleset",
    "Sentence",
    "Tree",
    "detect_format",
    "read_corpus",
    "read_frame_files",
    "write_corpus",
]
