"""Loss helpers that stay finite on padding, unseen labels and empty batches."""

from torch import Tensor
from torch.nn.functional import cross_entropy

from srl_plugins.structures.transfers import tensor_on

IGNORE = -100
"""A target that adds no loss."""

MASKED = -1e9
"""A score that softmax turns into zero. It is finite, so that 0 * score is never NaN."""


def mean_cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    """The mean over targets other than IGNORE; zero if there are none. Classes come last."""
    flat = scores.float().flatten(0, -2)
    total = cross_entropy(flat, targets.flatten(), ignore_index=IGNORE, reduction="sum")
    return total / (targets != IGNORE).sum().clamp(min=1)


def smoothed_losses(log_probs: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    """-(1 - s) q[target] - s mean(q) for each target, and zero for IGNORE."""
    gold = log_probs.gather(-1, targets.clamp(min=0).unsqueeze(-1)).squeeze(-1)
    if smoothing:
        gold = (1 - smoothing) * gold + smoothing * log_probs.mean(-1)
    return -gold * (targets != IGNORE)


def padded_targets(rows: list[list[int]], like: Tensor) -> Tensor:
    """Rows of targets, filled up with IGNORE to the (batch, words) shape of `like`."""
    padded = [row + [IGNORE] * (like.size(1) - len(row)) for row in rows]
    return tensor_on(like.device, padded)
