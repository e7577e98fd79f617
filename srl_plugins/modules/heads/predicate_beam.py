"""Xia et al.'s way to find predicates: a beam of words, of which those with arguments remain."""

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from srl_plugins.modules.heads.span_layers import scorer_top, xavier_linear
from srl_plugins.structures.spans import beam_sizes, top_items


class PredicateBeam(nn.Module, FromParams):
    """Keeps the words that are likeliest to be predicates.

    s_p(word). It has no loss of its own: it learns as a term of every role's score.

    Args:
        predicates_per_word: the beam's size.
        hidden_dim, layers: of the scoring network.
        dropout: after each of its layers.
        output_bias: the last map has one, as in the authors' code. The paper's equation 1 has none.
    """

    def __init__(
        self,
        input_dim: int,
        predicates_per_word: float = 0.4,
        hidden_dim: int = 150,
        layers: int = 2,
        dropout: float = 0.2,
        output_bias: bool = True,
    ) -> None:
        super().__init__()
        self._predicates_per_word = predicates_per_word
        self.scorer = nn.Sequential(
            xavier_linear(input_dim, hidden_dim),
            *scorer_top(hidden_dim, 1, layers, dropout, output_bias),
        )

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Two (batch, words) tensors: s_p in float32, and whether each word is in the beam."""
        scores = self.scorer(states).squeeze(-1).float()
        indices, kept = top_items(
            scores.detach(), mask, beam_sizes(mask, self._predicates_per_word)
        )
        return scores, torch.zeros_like(mask).scatter(1, indices, kept)
