"""Stopping by steps rather than by epochs."""

from collections.abc import Callable
from typing import Any, Optional

from allennlp.training.metric_tracker import MetricTracker

from srl_plugins.training.distributed import primary_value


class StepTracker(MetricTracker):
    """AllenNLP's tracker of the best epoch, which also knows how many steps have been taken."""

    # Of epochs with the same score, the later one is the best. It does not renew the patience.
    prefers_later = False

    def __init__(
        self,
        metric_name: str | list[str],
        patience: Optional[int],
        steps_taken: Callable[[], int],
        min_steps: int,
        max_steps: Optional[int],
        step_patience: Optional[int],
    ) -> None:
        super().__init__(metric_name, patience)
        self._steps_taken = steps_taken
        self._min_steps, self._max_steps = min_steps, max_steps
        self._step_patience = step_patience
        self._best_step: Optional[int] = None

    def combined_score(self, metrics: dict[str, float]) -> float:
        # Workers may round differently, and one that stopped alone would leave the rest waiting.
        return primary_value(super().combined_score(metrics))

    def add_metrics(self, metrics: dict[str, float]) -> None:
        super().add_metrics(metrics)
        if self.is_best_so_far():
            self._best_step = self._steps_taken()
        elif self.prefers_later and self.combined_score(metrics) == self._best_so_far:
            self._is_best_so_far, self.best_epoch = True, self._epoch_number - 1

    def out_of_steps(self) -> bool:
        return self._max_steps is not None and self._steps_taken() >= self._max_steps

    def should_stop_early(self) -> bool:
        steps = self._steps_taken()
        stalled = (
            self._step_patience is not None
            and self._best_step is not None
            and steps - self._best_step >= self._step_patience
        )
        out_of_patience = stalled or super().should_stop_early()
        return self.out_of_steps() or (steps >= self._min_steps and out_of_patience)

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"best_step": self._best_step}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict)
        self._best_step = state_dict["best_step"]
