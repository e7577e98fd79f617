"""A sentence as each of its predicates sees it, at a small fraction of an encoder's cost."""

from collections.abc import Callable

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.encoders.bilstm import BiLstm
from srl_plugins.modules.heads.span_layers import xavier_linear
from srl_plugins.structures.hop_patterns import expected_hop_patterns, window_patterns
from srl_plugins.structures.predicates import Predicates

_MAX_DISTANCE = 12


class PredicateView(nn.Module, FromParams):
    """Reads the sentence again for each predicate, with a small BiLSTM.

    u[p] = BiLSTM(x[p]), over the words w, where

        x[p, w] = relu(A h_w + B h_p + C h_w * D h_p + E[w - p] + F hops(p, w))

    and hops(p, w) is the mass of each hop pattern of Chen et al. 2022 under a parser's soft heads.

    Args:
        pair_dim: the size of x.
        hidden_dim: of each direction.
        max_up, max_down: the window of hop patterns.
        dropout: on x.
    """

    def __init__(
        self,
        input_dim: int,
        pair_dim: int = 96,
        hidden_dim: int = 96,
        max_up: int = 3,
        max_down: int = 2,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        self._window = max_up, max_down
        self.words = xavier_linear(input_dim, 2 * pair_dim)
        self.predicates = xavier_linear(input_dim, 2 * pair_dim, bias=False)
        self.distances = nn.Embedding(2 * _MAX_DISTANCE + 1, pair_dim)
        self.patterns = nn.Linear(len(window_patterns(*self._window)) + 1, pair_dim, bias=False)
        for table in (self.distances, self.patterns):
            nn.init.normal_(table.weight, std=0.5)
        self.dropout = Dropout(dropout)
        self.lstm = BiLstm(pair_dim, hidden_dim)

    def get_output_dim(self) -> int:
        return self.lstm.get_output_dim()

    def forward(
        self, states: Tensor, mask: Tensor, heads: Tensor
    ) -> Callable[[Predicates], Tensor]:
        """Takes (batch, words, input_dim) and head probabilities (batch, words, words).

        Returns a function from N predicates to their (N, words, 2 * hidden_dim) views.
        """
        of_words = self.words(states)
        positions = torch.arange(mask.size(1), device=mask.device)

        def view(some: Predicates) -> Tensor:
            word, word_factor = of_words.index_select(0, some.sentence).chunk(2, -1)
            predicate, factor = self.predicates(some.select(states)).unsqueeze(1).chunk(2, -1)
            distances = (positions - some.position.unsqueeze(1)).clamp(
                -_MAX_DISTANCE, _MAX_DISTANCE
            )
            with torch.autocast(mask.device.type, enabled=False):
                hops = expected_hop_patterns(heads, some, *self._window)
            pairs = torch.addcmul(word + predicate, word_factor, factor) + self.patterns(hops)
            pairs = (pairs + self.distances(distances + _MAX_DISTANCE)).relu()
            return self.lstm(self.dropout(pairs), mask[some.sentence])

        return view
