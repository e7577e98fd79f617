"""The spans of a batch, beams over them, and their head words."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

from srl_plugins.structures.transfers import to_host, true_places, with_host_copy


@dataclass(frozen=True)
class Spans:
    """S spans for each sentence, as (batch, S) tensors. `last` is the position of the last word."""

    first: Tensor
    last: Tensor
    mask: Tensor

    @classmethod
    def up_to_width(cls, max_width: int, word_mask: Tensor) -> "Spans":
        batch, words = word_mask.shape
        positions, widest = torch.arange(words, device=word_mask.device), min(max_width, words)
        gaps = positions - positions.unsqueeze(1)
        count = widest * (2 * words - widest + 1) // 2
        first, last = true_places((gaps >= 0) & (gaps < widest), count)
        return cls(first.expand(batch, -1), last.expand(batch, -1), word_mask[:, last])

    def take(self, indices: Tensor, mask: Tensor) -> "Spans":
        return Spans(self.first.gather(1, indices), self.last.gather(1, indices), mask)

    def covers(self, positions: Tensor) -> Tensor:
        """Whether each span holds a position. The positions broadcast against (batch, S, 1)."""
        return (self.first.unsqueeze(-1) <= positions) & (positions <= self.last.unsqueeze(-1))


def beam_sizes(word_mask: Tensor, per_word: float) -> Tensor:
    """(batch,): max(1, floor(per_word * n))."""

    def sizes(mask: Tensor) -> Tensor:
        return (per_word * mask.sum(1).double() + 1e-9).long().clamp(min=1)

    return with_host_copy(sizes(word_mask), sizes(*to_host(word_mask)))


def top_items(scores: Tensor, mask: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's best `sizes[row]` unmasked items: their (batch, K) indices, and a mask of those.

    Of equal scores the first wins, so that a beam does not depend on its batch.
    """
    most = min(int(to_host(sizes)[0].max()), mask.size(1))
    sizes = torch.minimum(sizes, mask.sum(1))
    order = scores.masked_fill(~mask, -torch.inf).argsort(dim=1, descending=True, stable=True)
    ranks = torch.arange(most, device=scores.device)
    return order[:, : len(ranks)], ranks < sizes.unsqueeze(1)


def at_positions(states: Tensor, positions: Tensor) -> Tensor:
    """(batch, words, dim) and (batch, S) -> (batch, S, dim). Faster than `gather` on a CPU."""
    batch, words, _ = states.shape
    if batch == 1:
        return states.index_select(1, positions[0])
    rows = positions + words * torch.arange(batch, device=positions.device).unsqueeze(1)
    return states.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, positions.shape)


def span_heads(arcs: Tensor, spans: Tensor, eligible: Tensor) -> Tensor:
    """For each span, the word likeliest to hang on none of its other words.

        head = argmin over w in the span of the sum over h != w in the span of arcs[w, h]

    Takes (batch, words, words) head probabilities, (A, 3) rows of [sentence, start, end], and a
    (batch, words) mask of the words to prefer. Returns (A,) positions.
    """
    words = torch.arange(arcs.size(1), device=arcs.device)
    before = pad((arcs * (words != words.unsqueeze(1))).cumsum(-1), (1, 0))
    row, start, end = spans.T
    inside = before[row, :, end] - before[row, :, start] + ~eligible[row]
    outside_span = (words < start.unsqueeze(1)) | (words >= end.unsqueeze(1))
    return inside.masked_fill(outside_span, torch.inf).argmin(1)
