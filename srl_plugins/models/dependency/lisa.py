"""Linguistically-informed self-attention (Strubell et al. 2018)."""

from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from srl_plugins.corpus import Tree
from srl_plugins.models.base import Batch
from srl_plugins.models.dependency.syntax_aware import SyntaxAwareModel
from srl_plugins.models.dependency.transformer import RoleScorer
from srl_plugins.models.srl import Encoded
from srl_plugins.modules.encoders.transformer_encoder import TransformerEncoder


@Model.register("srl_lisa")
class LisaModel(SyntaxAwareModel):
    """In the encoder's `replaced_head_layer`, one head attends to each word's syntactic head.

    The parser reads that layer's input. Training attends to the gold head, so no role loss reaches
    the arc scorer, and any `tree_source` can be chosen afterwards.
    """

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        if not (isinstance(self.encoder, TransformerEncoder) and self.encoder.replaces_head):
            raise ConfigurationError(
                "LISA needs an srl_transformer_encoder with a replaced_head_layer."
            )
        self.parser_norm = nn.LayerNorm(self.encoder.get_output_dim())

    def run_encoder(self, batch: Batch, inputs: Tensor) -> Tensor:
        def attention(states: Tensor) -> Tensor:
            parse = self.parse_batch(batch, self.parser_norm(states))
            return self.head_distribution(batch, parse).detach()

        return self.encoder(inputs, batch.mask, attention)

    def given_trees(self, batch: Batch) -> list[Tree | None]:
        return super().given_trees(batch) if batch.decodes else [s.tree for s in batch.sentences]

    def build_role_scorer(self, batch: Batch, encoded: Encoded) -> RoleScorer:
        return self.biaffine_scorer(encoded)  # the parser has run already
