"""Labelling many files with a pool of workers, on one machine or on a Ray cluster."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Optional

from allennlp.common.checks import ConfigurationError

from srl_plugins.integrations.bulk_settings import SPARE_CORES, BulkSettings


class BulkJob(BulkSettings):
    """Labels files with a pool of Ray workers. Its arguments are those of `BulkSettings`."""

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
