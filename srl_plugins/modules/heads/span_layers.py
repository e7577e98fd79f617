"""The layers of the three scorers of He et al. 2018."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.losses import MASKED
from srl_plugins.structures.spans import Spans, at_positions


def xavier_linear(input_dim: int, output_dim: int, bias: bool = True) -> nn.Linear:
    linear = nn.Linear(input_dim, output_dim, bias)
    nn.init.xavier_uniform_(linear.weight)
    if bias:
        nn.init.zeros_(linear.bias)
    return linear


def scorer_top(
    hidden_dim: int, output_dim: int, layers: int, dropout: float, output_bias: bool = True
) -> nn.Sequential:
    """A network of `layers` ReLU layers and a linear output, less its first linear map."""
    modules: list[nn.Module] = []
    for size, bias in [*[(hidden_dim, True)] * (layers - 1), (output_dim, output_bias)]:
        modules += [nn.ReLU(), Dropout(dropout), xavier_linear(hidden_dim, size, bias)]
    return nn.Sequential(*modules)


class SpanVectors(nn.Module):
    """What the scorers share of r = h_first + h_last + width embedding + attention sum (joined).

    AllenNLP's span extractors build r itself, which for every candidate takes most of the time and
    memory. Here `SpanProjection` maps each part on its own, word by word where it can.
    """

    def __init__(
        self, input_dim: int, max_width: int, width_dim: int, attention: bool, dropout: float
    ) -> None:
        super().__init__()
        self.widths = nn.Embedding(max_width, width_dim)
        self.dropout = Dropout(dropout)
        self.attention = xavier_linear(input_dim, 1, bias=False) if attention else None

    def forward(self, states: Tensor, spans: Spans) -> tuple[Tensor, Tensor | None]:
        """Width embeddings (batch, S, width_dim), and attention weights (batch, S, words)."""
        widths = self.dropout(
            self.widths((spans.last - spans.first).clamp(max=len(self.widths.weight) - 1))
        )
        if self.attention is None:
            return widths, None
        inside = spans.covers(torch.arange(states.size(1), device=states.device))
        return widths, torch.where(inside, self.attention(states).float().mT, MASKED).softmax(-1)


class SpanProjection(nn.Module):
    """W r + b for each span's vector r, as a sum over the parts of r."""

    def __init__(self, input_dim: int, width_dim: int, attention: bool, output_dim: int) -> None:
        super().__init__()
        self._dims = [width_dim, *[input_dim] * (3 if attention else 2)]
        self.linear = xavier_linear(sum(self._dims), output_dim)

    def forward(
        self, states: Tensor, spans: Spans, widths: Tensor, attention: Tensor | None
    ) -> Tensor:
        """(batch, words, input_dim) and the output of `SpanVectors` -> (batch, S, output_dim)."""
        of_width, *of_states = self.linear.weight.split(self._dims, dim=1)
        firsts, lasts, *attended = (states @ weight.T for weight in of_states)
        total = nn.functional.linear(widths, of_width, self.linear.bias)
        total = (total + at_positions(firsts, spans.first)).add_(at_positions(lasts, spans.last))
        return total if attention is None else total + attention @ attended[0]

    def by_width(self, states: Tensor, widths: Tensor) -> Iterator[Tensor]:
        """The same without attention, for all spans: (batch, words - w, output_dim) for each w.

        `widths` is the table of width embeddings. Slices of words need no gathering, and are small
        enough to stay in the processor's cache.
        """
        of_width, *of_states = self.linear.weight.split(self._dims, dim=1)
        firsts, lasts = (states @ weight.T for weight in of_states)
        words = states.size(1)
        for w, bias in enumerate(nn.functional.linear(widths[:words], of_width, self.linear.bias)):
            yield (firsts[:, : words - w] + bias).add_(lasts[:, w:])
