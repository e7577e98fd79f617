"""The head words of spans, under a parser's probabilities."""

import torch
from torch import Tensor
from torch.nn.functional import pad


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
