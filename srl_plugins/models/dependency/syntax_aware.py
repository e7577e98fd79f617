"""What the dependency models that use a parse have in common: where that parse comes from."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor

from srl_plugins.corpus import Sentence, Tree
from srl_plugins.models.base import Batch
from srl_plugins.models.dependency.multitask import MultitaskModel
from srl_plugins.modules.heads.biaffine_parser import Parse, head_targets
from srl_plugins.modules.options import check_choice
from srl_plugins.structures.tree_decoding import best_trees


class SyntaxAwareModel(MultitaskModel):
    """Multitask, with a parse for the role scorer to use.

    Args:
        tree_source: the model's own `parser`; another system's, `outside`, from the P-columns; or
            for oracle experiments the `gold` tree, which is the one that the reader's `trees`
            names. In `predict`, `heads` serves the last two.
    """

    def __init__(self, vocab: Vocabulary, tree_source: str = "parser", **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self._tree_source = check_choice("tree_source", tree_source, ("parser", "outside", "gold"))
        self.needs_tree = tree_source != "parser"

    def given_trees(self, batch: Batch) -> list[Tree | None]:
        """None for each sentence whose parse is the parser's."""
        return [self._given_tree(s) if self.needs_tree else None for s in batch.sentences]

    def _given_tree(self, sentence: Sentence) -> Tree:
        from_corpus = self._tree_source == "gold" and sentence.source is not None
        if tree := sentence.tree if from_corpus else sentence.outside_tree:
            return tree
        column = "head" if from_corpus else "CoNLL-2009 PHEAD"
        raise ConfigurationError(
            f"{sentence.source}: the model's tree_source is {self._tree_source!r}, but this "
            f"sentence has no {column} column. Fill it in, or set tree_source to 'parser'."
        )

    def head_distribution(self, batch: Batch, parse: Parse) -> Tensor:
        """(batch, dependents, heads), zero in padded rows and columns; one-hot for a given tree."""
        if not any(trees := self.given_trees(batch)):
            return parse.head_probabilities()
        given = head_targets(trees, batch.mask).unsqueeze(-1)
        one_hot = given == torch.arange(given.size(1), device=given.device)
        return torch.where(given >= 0, one_hot, parse.head_probabilities())

    def head_positions(self, batch: Batch, parse: Parse) -> Tensor:
        """(batch, words) positions. In training the parser's are an argmax, which is quicker.

        Otherwise they are its best tree, since a cycle would cut words off from their predicates.
        """
        if batch.decodes and not self.needs_tree:
            return best_trees(parse.arc_scores, batch.mask)
        return self.head_distribution(batch, parse).argmax(-1)
