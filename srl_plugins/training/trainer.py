"""AllenNLP's trainer, with step limits and with recovery that repeats the run exactly."""

import inspect
import random
import shutil
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, Optional, Union

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, TensorDict
from allennlp.models import Model
from allennlp.nn.parallel import DdpAccelerator, TorchDdpAccelerator
from allennlp.training import Checkpointer, GradientDescentTrainer, Trainer, TrainerCallback
from allennlp.training.learning_rate_schedulers import LearningRateScheduler, PolynomialDecay
from allennlp.training.momentum_schedulers import MomentumScheduler
from allennlp.training.moving_average import MovingAverage
from allennlp.training.optimizers import Optimizer
from allennlp.training.trainer import TrainerCheckpoint
from torch.nn.utils import clip_grad_norm_

from srl_plugins.archive.packing import marked_unfinished
from srl_plugins.corpus.files import PARTIAL_PREFIX
from srl_plugins.training.checkpointer import AtomicCheckpointer, save_atomically
from srl_plugins.training.distributed import (
    can_share_validation,
    deal_out_batches,
    metrics_of_all_workers,
    own_batches,
)
from srl_plugins.training.random_state import get_random_state, set_random_state
from srl_plugins.training.stopping import StepTracker

_STOCK_KEYS = set(inspect.signature(GradientDescentTrainer.__init__).parameters)


class FirstBatches(DataLoader):
    """The start of another loader's epoch."""

    def __init__(self, loader: DataLoader, count: int) -> None:
        self._loader, self._count = loader, count

    def __len__(self) -> int:
        return min(self._count, len(self._loader))

    def __iter__(self) -> Iterator[TensorDict]:
        return islice(self._loader, self._count)


@Trainer.register("srl_trainer", constructor="from_partial_objects")
class SrlTrainer(GradientDescentTrainer):
    """Takes every key of `gradient_descent` but `use_amp`: precision is the model's to set.

    Args:
        max_steps: training stops there, in the middle of an epoch too, and validates once more.
        min_steps: neither kind of patience ends training sooner.
        step_patience: training stops at the first validation this many steps after the best one.
    """

    _serialization_dir: str

    def __init__(
        self,
        model: Model,
        optimizer: Optimizer,
        data_loader: DataLoader,
        max_steps: Optional[int] = None,
        min_steps: int = 0,
        step_patience: Optional[int] = None,
        patience: Optional[int] = None,
        validation_metric: Union[str, list[str]] = "-loss",
        **kwargs: Any,
    ) -> None:
        if unknown := sorted(set(kwargs) - _STOCK_KEYS):
            raise ConfigurationError(f"The trainer has no key named {', '.join(unknown)}.")
        if kwargs.get("use_amp"):
            raise ConfigurationError("Set the model's 'precision' instead of 'use_amp'.")
        if any(limit is not None and limit < 1 for limit in (max_steps, step_patience)):
            raise ConfigurationError("max_steps and step_patience must be 1 or more.")
        super().__init__(model, optimizer, data_loader, patience, validation_metric, **kwargs)
        self._max_steps = max_steps
        self._metric_tracker = StepTracker(
            validation_metric, patience, lambda: self.steps, min_steps, max_steps, step_patience
        )
        scheduler = self._learning_rate_scheduler
        if max_steps and isinstance(scheduler, PolynomialDecay):
            scheduler.total_steps = min(scheduler.total_steps, max_steps)
        # Python's generator orders an epoch's batches, so a checkpoint holds its state from before.
        self._random_at_epoch_start = random.getstate()
        self._restored: Optional[dict[str, Any]] = None

    @classmethod
    def from_partial_objects(  # type: ignore[override]
        cls,
        max_steps: Optional[int] = None,
        min_steps: int = 0,
        step_patience: Optional[int] = None,
        # Through **kwargs, AllenNLP finds the keys of the base's __init__, where none is lazy.
        optimizer: Lazy[Optimizer] = Lazy(Optimizer.default),
        learning_rate_scheduler: Optional[Lazy[LearningRateScheduler]] = None,
        momentum_scheduler: Optional[Lazy[MomentumScheduler]] = None,
        moving_average: Optional[Lazy[MovingAverage]] = None,
        checkpointer: Optional[Lazy[Checkpointer]] = Lazy(AtomicCheckpointer),
        callbacks: Optional[list[Lazy[TrainerCallback]]] = None,
        ddp_accelerator: Optional[DdpAccelerator] = None,
        **kwargs: Any,
    ) -> Trainer:
        if kwargs.get("distributed"):
            deal_out_batches(kwargs["data_loader"])
            # A batch without predicates, or a treebank's, reaches only some of the weights.
            ddp_accelerator = ddp_accelerator or TorchDdpAccelerator(
                find_unused_parameters=True, cuda_device=kwargs["cuda_device"]
            )
            if rank := torch.distributed.get_rank():  # for dropout masks of its own
                torch.manual_seed(torch.initial_seed() + rank)
        return super().from_partial_objects(
            max_steps=max_steps,
            min_steps=min_steps,
            step_patience=step_patience,
            optimizer=optimizer,
            learning_rate_scheduler=learning_rate_scheduler,  # type: ignore[arg-type]
            momentum_scheduler=momentum_scheduler,  # type: ignore[arg-type]
            moving_average=moving_average,  # type: ignore[arg-type]
            checkpointer=checkpointer,
            callbacks=callbacks or [],
            ddp_accelerator=ddp_accelerator,
            **kwargs,
        )

    @property
    def steps(self) -> int:
        return self._total_batches_completed

    def train(self) -> dict[str, Any]:
        with marked_unfinished(self._serialization_dir) if self._primary else nullcontext():
            return super().train()

    def _train_epoch(self, epoch: int) -> dict[str, float]:
        if epoch < self._start_after_epochs_completed:
            return {}
        if self._restored:
            random.setstate(self._restored["python"])
            set_random_state(self._restored, self.cuda_device)
            self._restored = None
        self._random_at_epoch_start = random.getstate()
        loader = self.data_loader
        if self._max_steps is not None:
            batches = max(0, self._max_steps - self.steps) * self._num_gradient_accumulation_steps
            self.data_loader = FirstBatches(loader, batches)
        try:
            return super()._train_epoch(epoch)
        finally:
            self.data_loader = loader

    def _validation_loss(self, epoch: int) -> tuple[float, Optional[float], int]:
        loader: Any = self._validation_data_loader
        if not (self._distributed and can_share_validation(self.model, loader)):
            return super()._validation_loss(epoch)
        # As a single process, since AllenNLP's workers would all stop with the first to finish.
        wrapped = self._ddp_wrapped_model
        self._validation_data_loader = own_batches(loader)  # type: ignore[assignment]
        self._distributed, self._ddp_wrapped_model = False, None
        try:
            with metrics_of_all_workers(self.model):
                return super()._validation_loss(epoch)
        finally:
            self._validation_data_loader = loader
            self._distributed, self._ddp_wrapped_model = True, wrapped

    def rescale_gradients(self) -> Optional[float]:
        """A `detached` module is clipped apart, or its norm would scale the others' steps."""
        if isinstance(self._grad_norm, bool):
            return super().rescale_gradients()
        shared = dict.fromkeys(self.model.parameters())
        for module in self.model.children():
            if getattr(module, "detached", False):
                clip_grad_norm_(module.parameters(), self._grad_norm)
                for parameter in module.parameters():
                    del shared[parameter]
        return clip_grad_norm_(shared, self._grad_norm).item()

    def get_checkpoint_state(self) -> Optional[TrainerCheckpoint]:
        checkpoint = super().get_checkpoint_state()
        if checkpoint is not None:
            batches = self._batches_in_epoch_completed
            checkpoint.trainer_state["steps_before_epoch"] = self.steps - batches
            checkpoint.trainer_state["random"] = get_random_state(self.cuda_device) | {
                "python": self._random_at_epoch_start if batches else random.getstate()
            }
        return checkpoint

    def _maybe_restore_checkpoint(self) -> None:
        for leftover in Path(self._serialization_dir).glob(f"{PARTIAL_PREFIX}*"):
            shutil.rmtree(leftover, ignore_errors=True)
        super()._maybe_restore_checkpoint()
        checkpoint = self._checkpointer.load_checkpoint() if self._checkpointer else None
        if checkpoint is None:
            return
        self._total_batches_completed = checkpoint.trainer_state["steps_before_epoch"]
        # The other workers' generators are not in the checkpoint, and must not copy this one's.
        self._restored = checkpoint.trainer_state["random"] if self._primary else None

        best = Path(self._serialization_dir, "best.th")
        if not self._start_after_batches_in_epoch_completed:
            # best.th is replaced after the checkpoint is saved; the run may have died in between.
            if self._metric_tracker.is_best_so_far() and self._primary:
                self._save_best(str(best))
            if self._metric_tracker.should_stop_early():
                self._num_epochs = self._start_after_epochs_completed
        self._best_model_filename = str(best) if best.exists() else None

    def _save_best(self, path: str) -> None:
        if self._moving_average is not None:
            self._moving_average.assign_average_value()
        self._save_model_state(path)
        if self._moving_average is not None:
            self._moving_average.restore()

    def _save_model_state(self, path: str) -> None:
        save_atomically((self._ddp_wrapped_model or self.model).state_dict(), path)
