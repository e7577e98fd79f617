"""Choosing a GPU, and torch's settings while a pass runs on it."""

import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch

logger = logging.getLogger(__name__)


def default_device() -> int:
    """GPU 0 if it can compute, and otherwise -1, the CPU."""
    if not torch.cuda.device_count():
        return -1
    try:
        with warnings.catch_warnings(action="ignore"):  # torch repeats the error as a warning
            torch.ones(1, device="cuda:0").add_(1).item()
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        cause = str(error).strip().partition("\n")[0]
        logger.warning("The GPU cannot be used, so the CPU takes its place. The cause: %s", cause)
        return -1
    return 0


class _Override:
    """A process-wide setting of torch, which is put back when the last pass that needs it ends."""

    def __init__(self, read: Callable[[], Any], write: Callable[[Any], None], value: Any) -> None:
        self._read, self._write, self._value = read, write, value
        self._lock, self._passes, self._before = threading.Lock(), 0, None

    def __enter__(self) -> None:
        with self._lock:
            if not self._passes:
                self._before = self._read()
                self._write(self._value)
            self._passes += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._passes -= 1
            if not self._passes:
                self._write(self._before)


# cuDNN's attention, which torch prefers on an H100, plans anew for every shape of batch.
_NO_CUDNN_ATTENTION = _Override(
    torch.backends.cuda.cudnn_sdp_enabled, torch.backends.cuda.enable_cudnn_sdp, False
)
# By default cuDNN computes float32 in TF32, which keeps 10 bits of each number.
_NO_TF32 = [
    _Override(
        partial(getattr, op, "fp32_precision"), partial(setattr, op, "fp32_precision"), "ieee"
    )
    for op in (torch.backends.cudnn.conv, torch.backends.cudnn.rnn)  # type: ignore[attr-defined]
]


@contextmanager
def on_gpu(device: torch.device, precision: str) -> Iterator[None]:
    """Applies those settings. It makes `device` current, or some kernels would also open GPU 0."""
    with ExitStack() as stack:
        for setting in _NO_CUDNN_ATTENTION, *(_NO_TF32 if precision == "float32" else ()):
            stack.enter_context(setting)
        if device.index not in (None, torch.cuda.current_device()):
            stack.enter_context(torch.cuda.device(device))
        yield
