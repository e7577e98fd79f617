"""A learning-rate schedule that AllenNLP lacks."""

from typing import Optional

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler


@LearningRateScheduler.register("srl_step_decay")
class StepDecay(LearningRateScheduler):
    """Lowers the learning rate every so many steps.

    lr * factor ** floor(step / steps). AllenNLP's `step` counts epochs instead.

    Args:
        factor: multiplies the learning rate at each decay.
        steps: between two decays.
    """

    def __init__(
        self, optimizer: torch.optim.Optimizer, factor: float = 0.999, steps: int = 100
    ) -> None:
        self.factor, self.steps = factor, steps
        super().__init__(optimizer)

    def step(self, metric: Optional[float] = None) -> None:
        """The end of an epoch changes nothing."""

    def step_batch(self, batch_num_total: Optional[int] = None) -> None:
        self.last_epoch = self.last_epoch + 1 if batch_num_total is None else batch_num_total
        for group, rate in zip(self.optimizer.param_groups, self.get_values(), strict=True):
            group["lr"] = rate

    def get_values(self) -> list[float]:
        decay = self.factor ** (max(self.last_epoch, 0) // self.steps)
        return [rate * decay for rate in self.base_values]
