"""Metrics that compare predicted sentences with gold ones."""

from collections.abc import Sequence
from dataclasses import asdict

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.recorded import RecordedMetric
from srl_plugins.scoring.counts import Counts


class SentenceMetric(RecordedMetric):
    """`values` show after every batch, the `summary` at the end, and `details` if `detailed`."""

    detailed = False

    def __init__(self) -> None:
        self.reset()

    def __call__(  # type: ignore[override]
        self, predictions: Sequence[Sentence], gold: Sequence[Sentence]
    ) -> None:
        self.record(predictions, gold)
        for predicted, expected in zip(predictions, gold, strict=True):
            self.add(predicted, expected)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        values = self.values()
        if reset:
            values |= self.summary() | (self.details() if self.detailed else {})
            self.reset()
        return values

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        raise NotImplementedError

    def values(self) -> dict[str, float]:
        return {}

    def summary(self) -> dict[str, float]:
        return {}

    def details(self) -> dict[str, float]:
        return {}


def named_counts(counts: Counts, prefix: str) -> dict[str, float]:
    return {f"{prefix}{name}": count for name, count in asdict(counts).items()}


def precision_recall_f1(counts: Counts, prefix: str) -> dict[str, float]:
    return {
        f"{prefix}f1": counts.f1,
        f"{prefix}precision": counts.precision,
        f"{prefix}recall": counts.recall,
    }
