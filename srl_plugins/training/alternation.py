"""ImpHDP's schedule: an SRL update, then one update from each treebank."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import torch
from allennlp.data import DataLoader, Instance, TensorDict, Vocabulary
from allennlp.training import GradientDescentTrainer, TrainerCallback


class SrlBatch(dict[str, Any]):
    """An SRL batch, with the treebank batches that follow it."""

    treebank_batches: Sequence[TensorDict] = ()


class AlternatingLoader(DataLoader):
    """An epoch is one pass over the SRL data, so steps and schedules count SRL batches only.

    Each epoch shuffles the treebanks anew, and repeats those that run out.
    """

    def __init__(self, srl: DataLoader, treebanks: Sequence[DataLoader]) -> None:
        self._srl, self._treebanks = srl, treebanks
        self.loaders = (srl, *treebanks)

    def __len__(self) -> int:
        return len(self._srl)

    def __iter__(self) -> Iterator[TensorDict]:
        streams = [chain.from_iterable(repeat(treebank)) for treebank in self._treebanks]
        for tensors in self._srl:
            batch = SrlBatch(tensors)
            batch.treebank_batches = [next(stream) for stream in streams]
            yield batch

    def iter_instances(self) -> Iterator[Instance]:
        for loader in self.loaders:
            yield from loader.iter_instances()

    def index_with(self, vocab: Vocabulary) -> None:
        for loader in self.loaders:
            loader.index_with(vocab)

    def set_target_device(self, device: torch.device) -> None:
        for loader in self.loaders:
            loader.set_target_device(device)


@TrainerCallback.register("srl_treebank_updates")
class TreebankUpdates(TrainerCallback):
    """Gives each treebank batch its own backward pass, clipping and step of the one optimizer."""

    def on_batch(
        self, trainer: GradientDescentTrainer, batch_inputs: list[TensorDict], *_: Any, **__: Any
    ) -> None:
        for srl_batch in batch_inputs:
            for batch in srl_batch.treebank_batches if isinstance(srl_batch, SrlBatch) else ():
                # Adam would keep moving a weight whose gradient is zero rather than absent.
                trainer.optimizer.zero_grad(set_to_none=True)
                trainer.batch_outputs(batch, for_training=True)["loss"].backward()
                trainer.rescale_gradients()
                trainer.clip_gradient()
                trainer.optimizer.step()
