"""Sharing a run among the workers of AllenNLP's `distributed`.

Every worker reads all of the data. Training batches are dealt out, so that all take equally many
steps. Dev batches are dealt out too, and then each worker repeats the others' calls of the metrics,
so that a score is that of a single process.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, cycle, islice
from math import ceil
from typing import Any, TypeVar

import torch.distributed as dist
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import BatchSampler, DataLoader, Instance
from allennlp.models import Model
from allennlp.training.metrics import Metric
from torch.nn import Module

from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.metrics.base import RecordedMetric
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


def can_share_validation(model: Model, loader: Any) -> bool:
    """Not with another package's metric, which may expect every worker to call it equally often."""
    calls = [type(metric).__call__ for metric in _metrics(model)]
    return isinstance(getattr(loader, "reader", None), SentenceReader) and all(
        call.__module__.startswith("srl_plugins.") for call in calls
    )


def own_batches(loader: DataLoader) -> Iterator[Any]:
    """This worker's part of the first worker's epoch, with no batch repeated."""
    random.setstate(primary_value(random.getstate()))  # it orders the batches
    yield from islice(loader, dist.get_rank(), None, dist.get_world_size())


@contextmanager
def metrics_of_all_workers(model: Model) -> Iterator[None]:
    """After the block, each worker's metrics have also counted what the others' did in it."""
    metrics = [metric for metric in _metrics(model) if isinstance(metric, RecordedMetric)]
    calls: list[list[tuple[Any, ...]]] = [[] for _ in metrics]
    for metric, own in zip(metrics, calls, strict=True):
        metric.calls = own
    try:
        yield
    finally:
        for metric in metrics:
            metric.calls = None
    gathered: list[Any] = [None] * dist.get_world_size()
    dist.all_gather_object(gathered, calls)
    del gathered[dist.get_rank()]
    for metric, *others in zip(metrics, *gathered, strict=True):
        for arguments in chain(*others):
            metric(*arguments)


def _metrics(value: Any) -> Iterator[Metric]:
    if isinstance(value, Metric):
        yield value
    elif isinstance(value, Module | dict | list | tuple):
        named = vars(value) if isinstance(value, Module) else value
        for part in named.values() if isinstance(named, dict) else named:
            yield from _metrics(part)
