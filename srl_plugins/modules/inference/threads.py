"""How many cores a prediction uses. Limits hold for one thread and one call, never the process."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import TypeVar

import joblib
import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_LANES = 2
_LANE_NAME = "srl-lane"
# `torch.set_num_threads` changes the whole process. The OpenMP and MKL that torch is linked to
# have setters for the calling thread alone. On Windows they cannot be found in this way.
_TORCH = ctypes.CDLL(torch._C.__file__)
_set_openmp_threads = getattr(_TORCH, "omp_set_num_threads", None)
_set_mkl_threads = getattr(_TORCH, "MKL_Set_Num_Threads_Local", lambda _count: 0)


def usable_cores() -> int:
    """torch's threads, within a container's CPU quota unless the user has set their number.

    A forked child gets one, since it would wait for ever for its parent's OpenMP threads.
    """
    process, quota = _first_use()
    if process != os.getpid():
        return 1
    chosen = "OMP_NUM_THREADS" in os.environ or "MKL_NUM_THREADS" in os.environ
    return torch.get_num_threads() if chosen else min(torch.get_num_threads(), quota)


@cache
def _first_use() -> tuple[int, int]:
    return os.getpid(), joblib.cpu_count()


@contextmanager
def using_cores(count: int) -> Iterator[None]:
    """Limits the operations that this thread starts to `count` cores."""
    before = torch.get_num_threads()
    if count >= before or _set_openmp_threads is None:
        yield
        return
    _set_openmp_threads(count)
    mkl_before = _set_mkl_threads(count)
    try:
        yield
    finally:
        _set_mkl_threads(mkl_before)
        _set_openmp_threads(before)


def map_in_lanes(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, by two threads with half of the cores each, if those halve. They end with the map.

    A batch has many operations that are too small to share out, and Python between them. Two
    batches side by side keep the cores busier than one after the other.
    """

    def run(cores: int, item: Item) -> Result:
        with using_cores(cores):
            return work(item)

    cores = usable_cores()
    is_lane = threading.current_thread().name.startswith(_LANE_NAME)
    # Pools take no work once the main thread has ended.
    can_start = _set_openmp_threads and threading.main_thread().is_alive()
    if len(items) < _LANES or cores % _LANES or is_lane or not can_start:
        yield from map(partial(run, cores), items)
        return
    with ThreadPoolExecutor(_LANES, _LANE_NAME) as pool:
        yield from pool.map(partial(run, cores // _LANES), items)
