"""Everything that tunes Python's cycle collector.

Our work makes millions of objects and hardly any cycles, and each full collection walks all that
torch and transformers have imported.
"""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_paused = False


def collect_seldom() -> None:
    """For a whole process, such as a command's. It also skips the last collection, on exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@contextmanager
def collector_paused(keep: bool = False) -> Iterator[None]:
    """Only the thread that found the collector running starts it again.

    With `keep`, what exists by the end, such as a corpus, is never scanned again.
    """
    global _paused
    if not gc.isenabled():
        yield
        return
    _paused = True
    gc.disable()
    try:
        yield
    finally:
        if keep:
            gc.freeze()
        _resume()


def _resume() -> None:
    global _paused
    if _paused:
        gc.enable()
        _paused = False


if hasattr(os, "register_at_fork"):  # the thread that paused it does not live on in a child
    os.register_at_fork(after_in_child=_resume)
