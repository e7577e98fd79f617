"""Labelling spans as phrases, a side task that teaches an encoder where arguments can end."""

from collections.abc import Sequence

import torch
from allennlp.data import Vocabulary
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats.syntax_columns import constituents
from srl_plugins.modules import namespaces
from srl_plugins.modules.heads.span_layers import scorer_top, xavier_linear
from srl_plugins.modules.losses import IGNORE
from srl_plugins.structures.spans import Spans, at_positions
from srl_plugins.structures.transfers import to_device

_MAX_WIDTH = 30


class ConstituentScorer(nn.Module):
    """P(label or none | span) = softmax(W relu(F h_first + L h_last)), for each span on its own."""

    def __init__(self, vocab: Vocabulary, input_dim: int, hidden_dim: int = 128) -> None:
        super().__init__()
        labels = namespaces.entries(vocab, namespaces.CONSTITUENTS)
        self._ids = {label: index for index, label in enumerate(labels, start=1)}
        self.ends = xavier_linear(input_dim, 2 * hidden_dim)
        self.top = scorer_top(hidden_dim, len(labels) + 1, layers=1, dropout=0)

    def loss(self, states: Tensor, mask: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        """Summed over the spans of the sentences that have a parse, and divided by the words."""
        batch, words = mask.shape
        table = torch.full((batch, words * words), IGNORE)
        for row, phrases in enumerate(map(constituents, sentences)):
            if phrases:
                table[row] = 0
                places = [phrase.start * words + phrase.end - 1 for phrase in phrases]
                table[row, places] = torch.tensor([self._ids.get(p.role, IGNORE) for p in phrases])
        spans = Spans.up_to_width(_MAX_WIDTH, mask)
        targets = to_device(mask.device, table)[0].gather(1, spans.first * words + spans.last)
        targets = targets.masked_fill(~spans.mask, IGNORE)

        firsts, lasts = self.ends(states).chunk(2, -1)
        scores = self.top(at_positions(firsts, spans.first) + at_positions(lasts, spans.last))
        total = cross_entropy(scores.float().flatten(0, 1), targets.flatten(), reduction="sum")
        return total / mask.sum()
