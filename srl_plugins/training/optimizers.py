"""The optimizers and the learning-rate schedule that AllenNLP lacks."""

from typing import Any, Optional

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.optimizers import Optimizer, make_parameter_groups

NamedParameters = list[tuple[str, torch.nn.Parameter]]
ParameterGroups = Optional[list[tuple[list[str], dict[str, Any]]]]


@Optimizer.register("srl_fused_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    """AdamW in one kernel. On a CPU, its step takes a fraction of the plain one's time.

    Args:
        parameter_groups: pairs of [patterns of weight names] and the settings of those weights.
        lr: the learning rate.
        betas: the decay of the two running moments.
        eps: is added to the denominator.
        weight_decay: its rate, which the learning rate multiplies.
    """

    def __init__(
        self,
        model_parameters: NamedParameters,
        parameter_groups: ParameterGroups = None,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.01,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        super().__init__(groups, lr, betas, eps, weight_decay, fused=True)


@Optimizer.register("srl_nadam")
class NesterovAdam(Optimizer, torch.optim.NAdam):
    """Adam with Nesterov momentum, which is constant as in Chen et al.'s code.

    Args:
        parameter_groups: pairs of [patterns of weight names] and the settings of those weights.
        lr: the learning rate.
        betas: the decay of the two running moments.
        eps: is added to the denominator.
    """

    def __init__(
        self,
        model_parameters: NamedParameters,
        parameter_groups: ParameterGroups = None,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.98),
        eps: float = 1e-12,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        # torch's momentum is beta1 * (1 - 0.5 * 0.96 ** (step * momentum_decay)).
        super().__init__(groups, lr, betas, eps, momentum_decay=1e4)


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
