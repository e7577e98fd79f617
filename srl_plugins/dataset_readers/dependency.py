"""Readers for dependency SRL."""

from dataclasses import replace
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats import conll2009, universal_propositions
from srl_plugins.corpus.formats.detection import DEPENDENCY_FORMATS
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.modules.options import check_choice


class DependencyReader(SentenceReader):
    family = "dependency roles"
    family_formats = DEPENDENCY_FORMATS


@DatasetReader.register("srl_conll2009")
class Conll2009Reader(DependencyReader):
    """CoNLL-2009.

    Args:
        trees: what a model's parser learns from and is scored against: `gold` (HEAD and DEPREL) or
            `predicted` (PHEAD and PDEPREL). Formats without P-columns give their only trees.
    """

    own_format = conll2009.NAME

    def __init__(self, trees: str = "gold", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._trees = check_choice("trees", trees, ("gold", "predicted"))

    def _prepare(self, sentence: Sentence) -> Sentence:
        if self._trees == "gold" or not sentence.source or sentence.source.format != conll2009.NAME:
            return sentence
        if sentence.tree and not sentence.outside_tree:
            raise ConfigurationError(f"{sentence.source}: PHEAD is empty; set trees to 'gold'.")
        return replace(sentence, tree=sentence.outside_tree)


@DatasetReader.register("srl_universal_propositions")
class UniversalPropositionsReader(DependencyReader):
    """Universal Propositions 1.0 and 2.0. Sentences without SRL columns are left out."""

    own_format = universal_propositions.ENGLISH.NAME
