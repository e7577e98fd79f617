"""Whether a verb's event happened, according to the author."""

from collections.abc import Sequence
from typing import Optional

import torch
from allennlp.common import FromParams
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from srl_plugins.corpus import Frame
from srl_plugins.structures.transfers import tensor_on, to_host

# Low, since a main verb without a score drops out of every count. Other words score near zero.
_RATED_FROM = 0.25


class FactualityHead(nn.Module, FromParams):
    """Gives a predicate two logits: that its event happened, and that it is of a rated kind.

    People rated main verbs only. The second logit learns that from the ratings themselves, so an
    auxiliary, a copula or a noun gets no score instead of an untrained one.

    Args:
        hidden_dim: of its one hidden layer.
        weight: of its loss.
    """

    def __init__(self, input_dim: int, hidden_dim: int = 128, weight: float = 0.5) -> None:
        super().__init__()
        self._weight = weight
        self.scorer = nn.Sequential(
            nn.Linear(input_dim, hidden_dim), nn.GELU(), nn.Linear(hidden_dim, 2)
        )

    def forward(self, states: Tensor) -> Tensor:
        """(N, input_dim) -> (N, 2) logits, in float32."""
        return self.scorer(states).float()

    def loss(self, logits: Tensor, frames: Sequence[Optional[Frame]]) -> Tensor:
        """`frames` has each predicate's gold frame, or None if its sentence was not rated."""
        scores = [frame.factual_score if frame else None for frame in frames]
        rows = [
            [score or 0, score is not None, score is not None, frame is not None]
            for frame, score in zip(frames, scores, strict=True)
        ]
        targets, counted = tensor_on(logits.device, rows, torch.float32).view(-1, 2, 2).unbind(1)
        losses = binary_cross_entropy_with_logits(logits, targets, counted, reduction="none")
        return self._weight * (losses.sum(0) / counted.sum(0).clamp(min=1)).sum()

    @staticmethod
    def scores(logits: Tensor) -> list[Optional[float]]:
        """Each event's probability; None for a predicate of a kind that was not rated."""
        rows = to_host(logits)[0].sigmoid().tolist()
        return [happened if rated > _RATED_FROM else None for happened, rated in rows]
