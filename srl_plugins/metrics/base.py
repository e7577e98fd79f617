"""Metrics that compare predicted sentences with gold ones."""

from collections.abc import Sequence

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.scoring.counts import Counts


class SentenceMetric(Metric):
    """If `detailed`, the final values include those that would crowd a training log."""

    detailed = False

    def __init__(self) -> None:
        self.reset()

    def __call__(  # type: ignore[override]
        self, predictions: Sequence[Sentence], gold: Sequence[Sentence]
    ) -> None:
        for predicted, expected in zip(predictions, gold, strict=True):
            self.add(predicted, expected)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        values = self.values()
        if reset:
            values |= self.details() if self.detailed else {}
            self.reset()
        return values

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        raise NotImplementedError

    def values(self) -> dict[str, float]:
        raise NotImplementedError

    def details(self) -> dict[str, float]:
        return {}


def precision_recall_f1(counts: Counts, prefix: str) -> dict[str, float]:
    return {
        f"{prefix}f1": counts.f1,
        f"{prefix}precision": counts.precision,
        f"{prefix}recall": counts.recall,
    }
