"""Keeping torch's threads from stalling other jobs on the machine. A user's own setting wins."""

import os
import sys
import threading
from functools import cache

_WAIT_SETTINGS = ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT", "KMP_BLOCKTIME")
_COUNT_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS")
# Long enough to catch the next operation of a batch, and far shorter than a time slice.
_SPINS = "2000"
_PARALLEL_SIZE = 1 << 20

_asked_too_late = False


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
    import joblib
    import torch

    if hasattr(os, "register_at_fork"):  # a child would wait for ever for its parent's threads
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
    allowed = joblib.cpu_count()
    if allowed < torch.get_num_threads() and not any(own in os.environ for own in _COUNT_SETTINGS):
        torch.set_num_threads(allowed)
    if _asked_too_late and sys.platform == "linux" and (workers := torch.get_num_threads() - 1):
        # GNU OpenMP hardly spins once it has more threads than cores, even if most of them sleep.
        for _ in range(len(os.sched_getaffinity(0)) // workers):
            threading.Thread(target=_hold_idle_workers, daemon=True).start()


def _hold_idle_workers() -> None:
    import torch

    torch.ones(_PARALLEL_SIZE)
    threading.Event().wait()
