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
        with _connected(address) as is_own:
            from srl_plugins.integrations._ray_data import label_files

            label_files(self, can_grow=not is_own)


@contextmanager
def _connected(address: Optional[str]) -> Iterator[bool]:
    """Yields whether this Ray was started here."""
    if address is None:
        # Ray reads this on import. Whatever the system, 0 makes a local Ray use the loopback.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    if ray.is_initialized():
        yield False
        return
    try:
        if address:
            ray.init(address)
        else:
            _start_local_ray()
        yield not address
    finally:
        ray.shutdown()


def _start_local_ray() -> None:
    """Without the two parts of Ray that ask the clouds' metadata services where they are.

    One looks for TPUs. The other is the API server, which gathers usage statistics even if they and
    the dashboard are off. Ray has no setting for it, and a job does not use it.
    """
    import joblib
    import ray
    from ray._private.node import Node

    cores, stock = joblib.cpu_count() + SPARE_CORES, Node.start_api_server
    Node.start_api_server = lambda node, **_options: setattr(node, "_webui_url", None)
    try:
        ray.init("local", num_cpus=cores, resources={"TPU": 0}, include_dashboard=False)
    finally:
        Node.start_api_server = stock
