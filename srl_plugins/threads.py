"""Keeping torch's threads from stalling other jobs on the machine. A user's own setting wins."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_WAIT_SETTINGS = ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT", "KMP_BLOCKTIME")
_COUNT_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS")
# Long enough to catch the next operation of a batch, and far shorter than a time slice.
_SPINS = "2000"
_PARALLEL_SIZE = 1 << 20
_LANES = 2

_asked_too_late = False
_NEW_LANES = threading.Lock()
_lanes: dict[tuple[int, int], ThreadPoolExecutor] = {}
_this_thread = threading.local()


def ask_for_short_waits() -> None:
    """An idle OpenMP thread spins for milliseconds, on the core that another job's thread needs.

    OpenMP reads these variables when torch is imported.
    """
    global _asked_too_late
    if not any(name in os.environ for name in _WAIT_SETTINGS):
        os.environ.update(GOMP_SPINCOUNT=_SPINS, KMP_BLOCKTIME="0")
        _asked_too_late = "torch" in sys.modules


@cache
def share_cores() -> None:
    """Keeps within a container's CPU quota, which torch ignores, and shortens waits if need be."""
    import torch

    if hasattr(os, "register_at_fork"):  # a child would wait for ever for its parent's threads
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
    if not any(own in os.environ for own in _COUNT_SETTINGS):
        import joblib

        if (allowed := joblib.cpu_count()) < torch.get_num_threads():
            torch.set_num_threads(allowed)
    if _asked_too_late and sys.platform == "linux" and (workers := torch.get_num_threads() - 1):
        # GNU OpenMP hardly spins once it has more threads than cores, even if most of them sleep.
        for _ in range(len(os.sched_getaffinity(0)) // workers):
            threading.Thread(target=_hold_idle_workers, daemon=True).start()


def _hold_idle_workers() -> None:
    import torch

    torch.ones(_PARALLEL_SIZE)
    threading.Event().wait()


def map_in_lanes(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, by two threads that each compute with half of this one's cores, if those halve.

    A batch has many operations that are too small to share out, and Python between them. Two
    batches side by side keep the cores busier than one after the other.
    """
    with suppress(RuntimeError):  # pools take no more work once the main thread has ended
        if len(items) > 1 and (pool := _own_lanes()):
            return pool.map(work, items)
    return map(work, items)


def _own_lanes() -> ThreadPoolExecutor | None:
    import torch

    cores = torch.get_num_threads()
    if cores % _LANES or hasattr(_this_thread, "is_lane"):
        return None
    with _NEW_LANES:
        if (key := (os.getpid(), cores)) not in _lanes:
            pool, started = ThreadPoolExecutor(_LANES, "srl-lane"), threading.Barrier(_LANES)

            def start(_lane: int) -> None:
                torch.get_num_threads()  # a thread's first call takes over the process's setting
                torch.set_num_threads(cores // _LANES)
                _this_thread.is_lane = True
                started.wait()

            try:
                list(pool.map(start, range(_LANES)))
            finally:
                started.abort()  # frees a lane whose partner could not be started
                # The last setting is also that of threads yet to come.
                torch.set_num_threads(cores)
            _lanes[key] = pool
        return _lanes[key]
