"""Explicit heterogeneous syntax: parsers' trees, through a graph network."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from srl_plugins.archive.packing import stored_files
from srl_plugins.corpus import Sentence, Tree
from srl_plugins.models.base import Batch
from srl_plugins.models.span.baseline import SpanModel
from srl_plugins.models.trained_parser import TrainedParser
from srl_plugins.modules.encoders.tree_gcn import TreeGcn

PARSERS_ASSET = "parsers"


@Model.register("srl_exp_hdp")
class ExpHdpModel(SpanModel):
    """Xia et al.'s explicit syntax: the span baseline reads parsers' trees through a graph network.

    Adds to the encoder's input a GCN over the summed trees of any number of fixed parsers.

    A run of the type `srl_with_syntax` puts the parsers into the archive, and sets
    `training_trees`: for each training sentence's words, the trees of parsers that did not see it.

    Args:
        gold_trees: an upper bound. The corpus's trees, or an input's `heads`, replace the parsers.
        gcn: the keys of `TreeGcn`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        gcn: Lazy[TreeGcn] = Lazy(TreeGcn),
        gold_trees: bool = False,
        **kwargs: Any,
    ) -> None:
        self._lazy_gcn = gcn
        super().__init__(vocab, **kwargs)
        self.needs_tree = gold_trees
        self.training_trees: Mapping[tuple[str, ...], Sequence[Tree]] = {}
        self.parsers: list[TrainedParser] = []
        if not gold_trees:
            with stored_files(self.serialization_dir, PARSERS_ASSET, _no_parsers) as folder:
                self.parsers = [
                    TrainedParser(path, labels_arcs=False) for path in sorted(folder.iterdir())
                ]
            self.held_models += self.parsers

    def build_syntax(self, input_dim: int) -> int:
        self.gcn = self._lazy_gcn.construct(input_dim=input_dim)
        return self.gcn.get_output_dim() + super().build_syntax(input_dim)

    def syntax_features(self, batch: Batch, words: Tensor) -> list[Tensor]:
        return [
            self.gcn(words, batch.mask, self._trees(batch)),
            *super().syntax_features(batch, words),
        ]

    def _trees(self, batch: Batch) -> Sequence[Sequence[Tree]]:
        if self.needs_tree:
            return [[_given_tree(sentence)] for sentence in batch.sentences]
        if self.training_trees and not batch.decodes:
            return [self.training_trees[sentence.words] for sentence in batch.sentences]
        parses = (
            p.parse(batch.sentences, batch.mask.device, batch.precision) for p in self.parsers
        )
        return list(zip(*parses, strict=True))


def _given_tree(sentence: Sentence) -> Tree:
    if tree := sentence.tree or sentence.outside_tree:
        return tree
    raise ConfigurationError(
        f"{sentence.source}: the model has gold_trees, but this sentence has no tree. "
        "Set the reader's gold_trees to a treebank."
    )


def _no_parsers(_folder: Path) -> None:
    raise ConfigurationError(
        "ExpHDP has no parsers. A config needs type: 'srl_with_syntax' and 'parsers' at its top "
        f"level, and an archive needs its assets/{PARSERS_ASSET} folder."
    )
