"""Sharing a run among the workers of AllenNLP's `distributed`.

Every worker reads all of the data. Training batches are dealt out, so that all take equally many
steps. Each validates on the whole dev set, so that any metric is that of a single process.
"""

from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from math import ceil
from typing import Any, TypeVar

import torch.distributed as dist
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import BatchSampler, DataLoader, Instance

from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.training.alternation import AlternatingLoader

Value = TypeVar("Value")


def primary_value(value: Value) -> Value:
    """What the first worker passed. Every worker must call this equally often."""
    values = [value]
    if is_distributed():
        dist.broadcast_object_list(values)
    return values[0]


class WorkerShare(BatchSampler):
    """One worker's batches. The last round is filled up with the epoch's first batches."""

    def __init__(self, sampler: BatchSampler) -> None:
        self._sampler = sampler

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterable[list[int]]:
        batches = primary_value(list(self._sampler.get_batch_indices(instances)))
        workers = dist.get_world_size()
        end = ceil(len(batches) / workers) * workers
        return islice(cycle(batches), dist.get_rank(), end, workers)

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        return ceil(self._sampler.get_num_batches(instances) / dist.get_world_size())


def deal_out_batches(loader: DataLoader) -> None:
    loaders: Sequence[Any] = loader.loaders if isinstance(loader, AlternatingLoader) else [loader]
    for own in loaders:
        if getattr(own, "batch_sampler", None) is None:
            raise ConfigurationError("Distributed training needs a data_loader.batch_sampler.")
        if isinstance(own.reader, SentenceReader):  # AllenNLP shards other readers' instances
            own.batch_sampler = WorkerShare(own.batch_sampler)
