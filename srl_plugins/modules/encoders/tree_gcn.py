"""ExpHDP's graph network over the summed trees of several parsers."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from srl_plugins.corpus import Tree
from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.encoders.bilstm import BiLstm
from srl_plugins.modules.options import check_choice
from srl_plugins.structures.transfers import to_device


def adjacency(trees: Sequence[Sequence[Tree]], words: int, weighted: bool) -> Tensor:
    """A = sum over a sentence's trees of T + T^T: (batch, words, words), on the CPU.

    T holds the parser's probability of each arc, or 1 if unweighted. Root arcs are dropped.
    """
    arcs, weights = [], []
    for row, own in enumerate(trees):
        for tree in own:
            for word, head in enumerate(tree.heads):
                if head:
                    arcs.append((row, head - 1, word))
                    weights.append(
                        tree.probabilities[word] if weighted and tree.probabilities else 1
                    )
    index = torch.tensor(arcs, dtype=torch.long).view(-1, 3).unbind(1)
    directed = torch.zeros(len(trees), words, words)
    directed.index_put_(index, torch.tensor(weights, dtype=torch.float32), accumulate=True)
    return directed + directed.mT


class TreeGcn(nn.Module, FromParams):
    """A densely connected GCN over a BiLSTM of its own, with r_l = [x; g_1; ...; g_(l-1)].

    In the authors' `code`, it has self-loops, divides by the degree, and has a residual:

        x = Linear(dropout(BiLSTM(input)))
        g_l = ReLU((W_l (A r_l + r_l) + b_l) / (1 + rowsum(A)))
        output = dropout(Linear(dropout([g_1; ...; g_L]) + x))

    In the `paper` (equation 6), it is a plain weighted sum:

        x = dropout(BiLSTM(input))        g_l = ReLU(W_l A r_l + b_l)        output = dropout(g_L)

    Args:
        hidden_dim: of the BiLSTM's directions and the output. In `code`, the layers share it.
        weighted: arcs count by their probability. False gives the plain GCN of equation 5.
        layers: L.
        input_dropout: on the BiLSTM's output.
        dropout: on the joined layers, and on the output.
        form: `code` or `paper`.
        dense: false gives a layer only the one before it, as in equation 3.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int = 200,
        layers: int = 2,
        input_dropout: float = 0.4,
        dropout: float = 0.2,
        weighted: bool = True,
        form: str = "code",
        dense: bool = True,
    ) -> None:
        super().__init__()
        self._as_code = check_choice("form", form, ("code", "paper")) == "code"
        if layers < 1 or (self._as_code and hidden_dim % layers):
            raise ConfigurationError("The GCN's hidden_dim must be a multiple of its layers.")
        self._weighted, self._dense, self._dim = weighted, dense, hidden_dim
        self.bilstm = BiLstm(input_dim, hidden_dim)
        self.input = nn.Sequential(Dropout(input_dropout))
        first, width = 2 * hidden_dim, hidden_dim
        if self._as_code:
            self.input.append(nn.Linear(2 * hidden_dim, hidden_dim))
            first, width = hidden_dim, hidden_dim // layers
        sizes = (first + i * width if dense or not i else width for i in range(layers))
        self.layers = nn.ModuleList(nn.Linear(size, width) for size in sizes)
        self.dropout = Dropout(dropout)
        self.output = nn.Linear(hidden_dim, hidden_dim) if self._as_code else None

    def get_output_dim(self) -> int:
        return self._dim

    def forward(self, inputs: Tensor, mask: Tensor, trees: Sequence[Sequence[Tree]]) -> Tensor:
        """(batch, words, input_dim) and each sentence's trees -> (batch, words, hidden_dim)."""
        (graph,) = to_device(inputs.device, adjacency(trees, mask.size(1), self._weighted))
        degree = 1 + graph.sum(-1, keepdim=True)
        states = [self.input(self.bilstm(inputs, mask)).float()]
        for layer in self.layers:
            joined = torch.cat(states, dim=-1) if self._dense else states[-1]
            summed = graph @ joined
            states.append(
                (layer(summed + joined) / degree if self._as_code else layer(summed)).relu()
            )
        if self.output is None:
            return self.dropout(states[-1])
        return self.dropout(self.output(self.dropout(torch.cat(states[1:], dim=-1)) + states[0]))
