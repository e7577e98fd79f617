"""The base classes of our metrics."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Optional

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.scoring.counts import Counts


class RecordedMetric(Metric):
    """A metric whose calls another process can repeat, so that workers can share a dev set out.

    A subclass's `__call__` gives `record` its arguments, which are kept if `calls` is a list.
    """

    calls: Optional[list[tuple[Any, ...]]] = None

    def record(self, *arguments: Any) -> None:
        if self.calls is not None:
            self.calls.append(arguments)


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
