"""Dependency path embeddings (Roth and Lapata 2016)."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from srl_plugins.models.base import Batch
from srl_plugins.models.dependency.syntax_aware import SyntaxAwareModel
from srl_plugins.models.dependency.transformer import RoleScorer
from srl_plugins.models.srl import Encoded
from srl_plugins.modules.heads.path_encoder import PathEncoder
from srl_plugins.structures.predicates import Predicates


@Model.register("srl_path_lstm")
class PathLstmModel(SyntaxAwareModel):
    """Multitask, with an LSTM along the path from predicate to word in the likeliest tree.

    z_r(p, a) = [e_p; 1]^T W_r [e_a; path(p, a); 1]

    Args:
        path_encoder: the keys of `PathEncoder`.
    """

    def __init__(
        self, vocab: Vocabulary, path_encoder: Lazy[PathEncoder] = Lazy(PathEncoder), **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.path_encoder = path_encoder.construct(
            input_dim=self.encoder.get_output_dim(), relations=self.parser.relation_count
        )
        self.role_classifier = self._role_biaffine(pair_dim=self.path_encoder.get_output_dim())

    def build_role_scorer(self, batch: Batch, encoded: Encoded) -> RoleScorer:
        parse = self.parse_batch(batch, encoded.states)
        with torch.no_grad():
            heads = self.head_positions(batch, parse)
            relations = self.parser.relation_scores(parse, heads).argmax(-1)
            if any(trees := self.given_trees(batch)):
                given = self.parser.relation_targets(trees, batch.mask)
                relations = torch.where(given >= 0, given, relations)
        vectors = self.role_projection(encoded.states)

        def score(predicates: Predicates) -> Tensor:
            paths = self.path_encoder(encoded.states, batch.mask, heads, relations, predicates)
            return self.role_classifier(*vectors, predicates, paths).squeeze(2).log_softmax(-1)

        return score
