"""The path embedding of Roth and Lapata 2016, in the form that Chen et al. 2022 give it."""

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from srl_plugins.modules.options import LEAK
from srl_plugins.structures.paths import UNREACHED, find_paths
from srl_plugins.structures.predicates import Predicates

_START, _UP, _DOWN = range(3)


class PathEncoder(nn.Module, FromParams):
    """The last state of an LSTM that takes one step for each word from predicate to argument.

    A step reads [direction; relation of the edge just crossed; leaky_relu(W state)]. Paths from one
    predicate share their prefixes, so all of them together cost one step a word. A pair outside
    the window, or without a path, gets a single step on a learned symbol.

    Args:
        dim: of the LSTM, and of each part of its input.
        dropout: on the input, and on the recurrent state with one mask for each predicate.
        max_up, max_down: the longest path, in steps up and then down the tree.
    """

    directions: Tensor

    def __init__(
        self,
        input_dim: int,
        relations: int,
        dim: int = 64,
        max_up: int = 5,
        max_down: int = 3,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        if min(max_up, max_down) < 0:
            raise ConfigurationError("max_up and max_down must be 0 or more.")
        self._window = max_up, max_down
        self.register_buffer("directions", nn.init.orthogonal_(torch.empty(3, dim)))
        self.relations = nn.Embedding(relations, dim)
        self.projection = nn.Sequential(nn.Linear(input_dim, dim), nn.LeakyReLU(LEAK))
        self.outside_symbol = nn.Parameter(torch.zeros(1, 3 * dim))
        self.dropout = nn.Dropout(dropout)
        self.cell = nn.LSTMCell(3 * dim, dim)

    def get_output_dim(self) -> int:
        return self.cell.hidden_size

    def forward(
        self, states: Tensor, mask: Tensor, heads: Tensor, relations: Tensor, predicates: Predicates
    ) -> Tensor:
        """(batch, words, input_dim) states; (batch, words) heads, relations -> (N, words, dim)."""
        paths = find_paths(heads, mask, predicates, *self._window)
        lengths = torch.where(paths.up == UNREACHED, UNREACHED, paths.up + paths.down)
        word_vectors = self.projection(states).float()
        outputs = self.cell(self.outside_symbol)[0].float().repeat(*lengths.shape, 1)
        hidden = cell = outputs.new_zeros(len(predicates), self.get_output_dim())
        kept = self.dropout(torch.ones_like(hidden))

        # Where in `hidden` and `cell` the path to each word of the last level has its state.
        slots = torch.arange(len(predicates), device=heads.device).unsqueeze(1).expand_as(lengths)
        for length in range(sum(self._window) + 1):
            row, word = (lengths == length).nonzero(as_tuple=True)
            if not len(row):
                break
            sentence, previous = predicates.sentence[row], paths.previous[row, word]
            goes_down = paths.down[row, word] > 0
            direction = torch.where(goes_down, _DOWN, _UP if length else _START)
            crossed = self.relations(relations[sentence, torch.where(goes_down, word, previous)])
            parts = self.directions[direction], crossed * (length > 0), word_vectors[sentence, word]
            before = slots[row, previous]
            state = hidden[before] * kept[row], cell[before]
            hidden, cell = (s.float() for s in self.cell(self.dropout(torch.cat(parts, -1)), state))
            outputs[row, word] = hidden
            slots = slots.clone().index_put_((row, word), torch.arange(len(row), device=row.device))
        return outputs
