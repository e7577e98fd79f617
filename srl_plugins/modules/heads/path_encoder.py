"""The path embedding of Roth and Lapata 2016, in the form that Chen et al. 2022 give it."""

from collections.abc import Iterator
from itertools import count

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.options import LEAK
from srl_plugins.structures.paths import UNREACHED, Paths, find_paths
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import to_device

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
        self.dropout = Dropout(dropout)
        self.cell = nn.LSTMCell(3 * dim, dim)

    def get_output_dim(self) -> int:
        return self.cell.hidden_size

    def forward(
        self, states: Tensor, mask: Tensor, heads: Tensor, relations: Tensor, predicates: Predicates
    ) -> Tensor:
        """(batch, words, input_dim) states; (batch, words) heads, relations -> (N, words, dim)."""
        paths = find_paths(heads, mask, predicates, *self._window)
        word_vectors = self.projection(states).float()
        outputs = self.cell(self.outside_symbol)[0].float().repeat(*paths.up.shape, 1)
        hidden = cell = outputs.new_zeros(len(predicates), self.get_output_dim())
        kept = self.dropout(torch.ones_like(hidden))

        for length, level in enumerate(to_device(heads.device, *_levels(paths))):
            row, word, previous, down, before = level
            sentence, goes_down = predicates.sentence[row], down > 0
            direction = torch.where(goes_down, _DOWN, _UP if length else _START)
            crossed = self.relations(relations[sentence, torch.where(goes_down, word, previous)])
            parts = self.directions[direction], crossed * (length > 0), word_vectors[sentence, word]
            state = hidden[before] * kept[row], cell[before]
            hidden, cell = (s.float() for s in self.cell(self.dropout(torch.cat(parts, -1)), state))
            outputs[row, word] = hidden
        return outputs


def _levels(paths: Paths) -> Iterator[Tensor]:
    """For each length from 0, a (5, paths) table of the paths that are so long.

    Its rows: the predicate, the last word, the word before it, the steps down, and the column that
    the path to the word before has in the previous table.
    """
    lengths = torch.where(paths.up == UNREACHED, UNREACHED, paths.up + paths.down)
    columns = torch.arange(len(lengths)).unsqueeze(1).repeat(1, lengths.size(1))
    for length in count():
        row, word = (lengths == length).nonzero(as_tuple=True)
        if not len(row):
            return
        previous = paths.previous[row, word]
        yield torch.stack([row, word, previous, paths.down[row, word], columns[row, previous]])
        columns[row, word] = torch.arange(len(row))
