"""Metrics whose calls another process can repeat, so that workers can share a dev set out."""

from typing import Any, Optional

from allennlp.training.metrics import Metric


class RecordedMetric(Metric):
    """A subclass's `__call__` gives `record` its arguments, which are kept if `calls` is a list."""

    calls: Optional[list[tuple[Any, ...]]] = None

    def record(self, *arguments: Any) -> None:
        if self.calls is not None:
            self.calls.append(arguments)
