"""Labelling many files with a pool of workers, on one machine or on a Ray cluster."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError

INPUT_FORMATS = ("jsonl", "parquet")
# Reading and writing take little time, but would wait for ever if the workers held every core.
SPARE_CORES = 1


@dataclass(frozen=True)
class BulkJob:
    """Every node must be able to reach `source` and `destination`. The archive is sent to them.

    Attributes:
        source: a file or folder, or its address, such as `s3://...`.
        destination: a new folder for the shards, which are JSON lines.
        input_format: `jsonl` or `parquet`; by default what the names suggest.
        workers: by default one for each GPU, or else for each `threads` cores.
        gpus_per_worker: by default 1 if there are GPUs. A fraction shares one.
        shard_size: inputs in a shard, which is also the most work that a dying worker loses.
    """

    archive: str
    source: str
    destination: str
    input_format: Optional[str] = None
    workers: Optional[int] = None
    threads: int = 1
    gpus_per_worker: Optional[float] = None
    shard_size: int = 4096
    predictor_args: dict[str, Any] = field(default_factory=dict)

    def run(self, address: Optional[str] = None) -> None:
        """On the cluster at `address`, or the one connected already, or else a new local one."""
        if not (find_spec("ray") and find_spec("pyarrow")):
            raise ConfigurationError("Bulk prediction needs Ray. Run: pip install 'ray[data]'")
        with _connected(address):
            from srl_plugins.integrations._ray_data import label_files

            label_files(self)


@contextmanager
def _connected(address: Optional[str]) -> Iterator[None]:
    if address is None:
        # Ray reads this on import. Whatever the system, 0 makes a local Ray use the loopback.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import joblib
    import ray

    if ray.is_initialized():
        yield
        return
    try:
        if address:
            ray.init(address)
        else:
            ray.init("local", num_cpus=joblib.cpu_count() + SPARE_CORES, include_dashboard=False)
        yield
    finally:
        ray.shutdown()
