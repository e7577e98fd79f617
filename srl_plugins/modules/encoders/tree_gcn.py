"""ExpHDP's graph network over the summed trees of several parsers."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from srl_plugins.corpus import Tree
from srl_plugins.modules.encoders.bilstm import BiLstm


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
    """A densely connected GCN over a BiLSTM of its own.

        x = Linear(dropout(BiLSTM(input)))        r_l = [x; g_1; ...; g_(l-1)]
        g_l = ReLU((W_l (A r_l + r_l) + b_l) / (1 + rowsum(A)))
        output = dropout(Linear(dropout([g_1; ...; g_L]) + x))

    Args:
        hidden_dim: of the BiLSTM's directions, x and the output. The layers share it equally.
        weighted: arcs count by their probability. False gives the plain GCN.
        layers: L.
        input_dropout: on the BiLSTM's output.
        dropout: on the joined layers, and on the output.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int = 200,
        layers: int = 2,
        input_dropout: float = 0.4,
        dropout: float = 0.2,
        weighted: bool = True,
    ) -> None:
        super().__init__()
        if layers < 1 or hidden_dim % layers:
            raise ConfigurationError("The GCN's hidden_dim must be a multiple of its layers.")
        width = hidden_dim // layers
        self._weighted = weighted
        self.bilstm = BiLstm(input_dim, hidden_dim)
        self.input = nn.Sequential(nn.Dropout(input_dropout), nn.Linear(2 * hidden_dim, hidden_dim))
        self.layers = nn.ModuleList(nn.Linear(hidden_dim + i * width, width) for i in range(layers))
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(hidden_dim, hidden_dim)

    def get_output_dim(self) -> int:
        return self.output.out_features

    def forward(self, inputs: Tensor, mask: Tensor, trees: Sequence[Sequence[Tree]]) -> Tensor:
        """(batch, words, input_dim) and each sentence's trees -> (batch, words, hidden_dim)."""
        graph = adjacency(trees, mask.size(1), self._weighted).to(inputs.device)
        degree = 1 + graph.sum(-1, keepdim=True)
        base = self.input(self.bilstm(inputs, mask)).float()
        outputs: list[Tensor] = []
        for layer in self.layers:
            joined = torch.cat([base, *outputs], dim=-1)
            outputs.append((layer(graph @ joined + joined) / degree).relu())
        return self.dropout(self.output(self.dropout(torch.cat(outputs, dim=-1)) + base))
