"""A ratio of two running sums."""

from allennlp.training.metrics import Metric

from srl_plugins.metrics.base import RecordedMetric
from srl_plugins.scoring.counts import ratio


@Metric.register("srl_share")
class Share(RecordedMetric):
    """A running part over a running whole, reported under `name` once there is a whole.

    Args:
        name: of the metric.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self.reset()

    def reset(self) -> None:
        self._part = self._whole = 0.0

    def __call__(self, part: float, whole: float) -> None:  # type: ignore[override]
        self.record(part, whole)
        self._part += part
        self._whole += whole

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        values = {self._name: ratio(self._part, self._whole)} if self._whole else {}
        if reset:
            self.reset()
        return values
