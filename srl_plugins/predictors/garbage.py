"""Keeping Python's cycle collector out of a batch."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A batch makes enough objects to set off full collections, and hardly any cycles.

    Each of those walks all that torch and transformers have imported. Only the thread that found
    the collector running starts it again.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
