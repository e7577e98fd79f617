"""How much a mixture uses each of its components."""

import math

import torch
from allennlp.training.metrics import Metric
from torch import Tensor

from srl_plugins.metrics.base import RecordedMetric
from srl_plugins.scoring.counts import ratio


@Metric.register("srl_component_usage")
class ComponentUsage(RecordedMetric):
    """Each component's mean weight over pairs, and the weights' mean entropy over its maximum.

    Args:
        components: how many the mixture has.
    """

    def __init__(self, components: int) -> None:
        self._components = components
        self.reset()

    def reset(self) -> None:
        self._pairs = 0
        self._weights = torch.zeros(self._components, dtype=torch.float64)
        self._entropy = 0.0

    def __call__(self, weights: Tensor) -> None:  # type: ignore[override]
        """weights: (pairs, components)"""
        weights = weights.detach().cpu()
        self.record(weights)
        self._pairs += len(weights)
        self._weights = self._weights + weights.sum(0)
        self._entropy += float(torch.special.entr(weights).sum())

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        values = {
            f"component_{component}_usage": ratio(weight, self._pairs)
            for component, weight in enumerate(self._weights.tolist())
        }
        values["component_entropy"] = ratio(self._entropy, self._pairs * math.log(self._components))
        if reset:
            self.reset()
        return values
