"""The projections and biaffine scorers of Dozat and Manning 2017."""

import torch
from allennlp.modules import InputVariationalDropout
from torch import Tensor, nn

from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.options import LEAK
from srl_plugins.structures.predicates import Predicates


def with_bias_coordinate(vectors: Tensor) -> Tensor:
    return nn.functional.pad(vectors, (0, 1), value=1.0)


def orthogonal(*shape: int) -> nn.Parameter:
    return nn.Parameter(nn.init.orthogonal_(torch.empty(shape)))


class PairProjection(nn.Module):
    """One leaky-ReLU layer that gives each word two vectors, one for each end of an arc.

    Its input dropout has one mask for a whole sentence.
    """

    def __init__(self, input_dim: int, output_dim: int, dropout: float) -> None:
        super().__init__()
        self.dropout = InputVariationalDropout(dropout)
        self.linear = nn.Linear(input_dim, 2 * output_dim)
        nn.init.orthogonal_(self.linear.weight)
        nn.init.zeros_(self.linear.bias)

    def forward(self, states: Tensor) -> tuple[Tensor, ...]:
        """(batch, words, input_dim) -> two of (batch, words, output_dim)."""
        return nn.functional.leaky_relu(self.linear(self.dropout(states)), LEAK).chunk(2, dim=-1)


class RoleBiaffine(nn.Module):
    """z[c, r](p, a) = [e_p; 1]^T W[c, r] [e_a; 1], for component c and label r.

    Each component has dropout masks of its own, shared along the sentence. With a `pair_dim`, a
    vector of each (p, a) pair is appended to e_a.
    """

    def __init__(
        self, dim: int, labels: int, dropout: float, components: int = 1, pair_dim: int = 0
    ) -> None:
        super().__init__()
        self._right_dims = [dim + 1, pair_dim]
        self.dropout = Dropout(dropout)
        columns = labels * sum(self._right_dims)
        matrices = [orthogonal(dim + 1, columns).data for _ in range(components)]
        self.weight = nn.Parameter(torch.stack(matrices))

    def forward(
        self,
        predicate_vectors: Tensor,
        argument_vectors: Tensor,
        predicates: Predicates,
        pairs: Tensor | None = None,
    ) -> Tensor:
        """Two (batch, words, dim) and (N, words, pair_dim) -> (N, words, components, labels)."""
        batch, _, dim = argument_vectors.shape
        components = len(self.weight)
        masks = self.dropout(argument_vectors.new_ones(2, components, batch, dim))
        predicate_mask, argument_mask = with_bias_coordinate(masks)[:, :, predicates.sentence]

        # Predicates meet W first, so that no tensor has both a word axis and two vector axes.
        left = with_bias_coordinate(predicates.select(predicate_vectors)) * predicate_mask
        by_label = (left @ self.weight).unflatten(-1, (-1, sum(self._right_dims)))
        contracted, of_pairs = by_label.split(self._right_dims, dim=-1)
        if self.training:
            contracted = contracted * argument_mask.unsqueeze(2)
        right = with_bias_coordinate(argument_vectors).index_select(0, predicates.sentence)
        scores = (contracted @ right.mT).float().permute(1, 3, 0, 2)
        if pairs is None:
            return scores
        return scores + torch.einsum("cpld,pwd->pwcl", of_pairs, self.dropout(pairs))
