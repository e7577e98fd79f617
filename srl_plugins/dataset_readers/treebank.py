"""The reader for dependency treebanks."""

from collections.abc import Iterable
from typing import Any, Optional

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats import conllu
from srl_plugins.corpus.formats.detection import TREE_FORMATS
from srl_plugins.corpus.overlap import fingerprint
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.sentence_field import SENTENCE_FIELD, TreeField


@DatasetReader.register("srl_treebank")
class TreebankReader(SentenceReader):
    """CoNLL-U, CoNLL-X or CoNLL-2009. Only words and trees are kept.

    Args:
        treebank: its name, for a model that learns from several.
        excluded: the fingerprints of sentences to leave out.
    """

    own_format = conllu.NAME
    family = "dependency trees"
    family_formats = TREE_FORMATS

    def __init__(
        self, treebank: Optional[str] = None, excluded: Iterable[str] = (), **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self._treebank = treebank
        self._excluded = frozenset(excluded)

    def text_to_instance(self, sentence: Sentence) -> Instance:
        instance = super().text_to_instance(sentence)
        bare = Sentence(sentence.words, tree=sentence.tree, source=sentence.source)
        instance.add_field(SENTENCE_FIELD, TreeField(bare, self._treebank))
        if self._treebank is not None:
            instance.add_field("treebanks", MetadataField(self._treebank))
        return instance

    def _is_usable(self, sentence: Sentence) -> bool:
        return sentence.tree is not None and fingerprint(sentence) not in self._excluded
