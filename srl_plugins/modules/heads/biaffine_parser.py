"""The biaffine dependency parser that shares a model's encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from allennlp.modules import InputVariationalDropout
from torch import Tensor, nn

from srl_plugins.corpus import Tree
from srl_plugins.corpus.formats.columns import UNKNOWN_RELATION
from srl_plugins.modules import namespaces
from srl_plugins.modules.heads.biaffine import PairProjection, orthogonal, with_bias_coordinate
from srl_plugins.modules.losses import IGNORE, MASKED, mean_cross_entropy, padded_targets
from srl_plugins.structures.transfers import to_host, to_lists

_WORDS_AT_A_TIME = 64


@dataclass(frozen=True)
class Parse:
    """`arc_scores[b, d, h]` scores h as the head of d, in float32. A root is its own head."""

    arc_scores: Tensor
    relation_dependents: Tensor
    relation_heads: Tensor
    mask: Tensor

    def head_probabilities(self) -> Tensor:
        """(batch, words, words), zero in padded rows and columns."""
        return self.arc_scores.softmax(-1) * self.mask.unsqueeze(-1)


class BiaffineParser(nn.Module, FromParams):
    """Scores a dependency tree from a model's states.

    Arc scores [d; 1]^T W h, and relation scores [d; 1]^T W_r [h; 1] against one chosen head.

    Args:
        arc_dim, relation_dim: the sizes of a word's vectors as a head or a dependent.
        dropout: before and after their projection.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        arc_dim: int = 500,
        relation_dim: int = 100,
        dropout: float = 0.1,
        relation_namespace: str = namespaces.RELATIONS,
    ) -> None:
        super().__init__()
        self.relations = namespaces.entries(vocab, relation_namespace) or [UNKNOWN_RELATION]
        self._relation_ids = {relation: i for i, relation in enumerate(self.relations)}
        self.relation_count = len(self.relations)
        self._dims = [arc_dim, relation_dim]
        self.projection = PairProjection(input_dim, arc_dim + relation_dim, dropout)
        self.dropout = InputVariationalDropout(dropout)
        self.arc_weight = orthogonal(arc_dim + 1, arc_dim)
        self.relation_weight = orthogonal(relation_dim + 1, self.relation_count, relation_dim + 1)

    def forward(self, states: Tensor, mask: Tensor) -> Parse:
        (arc_dependents, relation_dependents), (arc_heads, relation_heads) = (
            self.dropout(vectors).split(self._dims, dim=-1) for vectors in self.projection(states)
        )
        scores = with_bias_coordinate(arc_dependents) @ self.arc_weight @ arc_heads.mT
        scores = scores.float().masked_fill(~mask.unsqueeze(1), MASKED)
        return Parse(scores, relation_dependents, relation_heads, mask)

    def relation_scores(self, parse: Parse, heads: Tensor) -> Tensor:
        """Head positions (batch, words) -> (batch, words, relations)."""
        chosen = parse.relation_heads.take_along_dim(heads.unsqueeze(-1), dim=1)
        dependents = with_bias_coordinate(parse.relation_dependents)
        contracted = torch.einsum("bwi,irj->bwrj", dependents, self.relation_weight)
        return (contracted @ with_bias_coordinate(chosen).unsqueeze(-1)).squeeze(-1)

    def best_relations(self, parse: Parse, heads: Tensor) -> Tensor:
        """The argmax of `relation_scores`, (batch, words). Padding may have any relation.

        A CPU skips the padding, and takes so few words at a time that they stay in its cache.
        """
        if not heads.is_cpu:
            return self.relation_scores(parse, heads).argmax(-1)
        chosen = parse.relation_heads.take_along_dim(heads.unsqueeze(-1), dim=1)
        parts = (
            with_bias_coordinate(vectors[parse.mask]).split(_WORDS_AT_A_TIME)
            for vectors in (parse.relation_dependents, chosen)
        )
        weight, shape = self.relation_weight.flatten(1), self.relation_weight.shape[1:]
        scores = [
            ((dependent @ weight).unflatten(1, shape) * head.unsqueeze(1)).sum(-1)
            for dependent, head in zip(*parts, strict=True)
        ]
        return torch.zeros_like(heads).masked_scatter(parse.mask, torch.cat(scores).argmax(-1))

    def losses(self, parse: Parse, trees: Sequence[Tree | None]) -> tuple[Tensor, Tensor]:
        """Mean arc and relation cross-entropies over the words that have a tree.

        Relations are scored against the gold head.
        """
        heads = head_targets(trees, parse.mask)
        relation_scores = self.relation_scores(parse, heads.clamp(min=0))
        return (
            mean_cross_entropy(parse.arc_scores, heads),
            mean_cross_entropy(relation_scores, self.relation_targets(trees, parse.mask)),
        )

    def relation_targets(self, trees: Sequence[Tree | None], mask: Tensor) -> Tensor:
        """(batch, words) relation ids; IGNORE without a tree, or for an unknown relation."""
        rows = [
            [self._relation_ids.get(name, IGNORE) for name in tree.relations] if tree else []
            for tree in trees
        ]
        return padded_targets(rows, mask)

    def trees(self, parse: Parse, heads: Tensor, labelled: bool = True) -> list[Tree]:
        """Chosen head positions, (batch, words), with their best relations if `labelled`."""
        relations = torch.zeros(heads.shape, dtype=torch.long)
        if labelled:
            relations = self.relation_scores(parse, heads).argmax(-1)
        names = self.relations if labelled else [UNKNOWN_RELATION]
        rows = zip(*to_lists(heads, relations, to_host(parse.mask)[0].sum(1)), strict=True)
        return [
            Tree(
                tuple(0 if head == word else head + 1 for word, head in enumerate(row[:length])),
                tuple(names[relation] for relation in relation_row[:length]),
            )
            for row, relation_row, length in rows
        ]


def head_targets(trees: Sequence[Tree | None], mask: Tensor) -> Tensor:
    """(batch, words) head positions, with a root as its own head; IGNORE without a tree."""
    rows = [
        [head - 1 if head else word for word, head in enumerate(tree.heads)] if tree else []
        for tree in trees
    ]
    return padded_targets(rows, mask)
