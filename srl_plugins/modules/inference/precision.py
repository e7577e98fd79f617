"""Choosing how precisely to compute. A model's own weights always stay in float32."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache

import torch

from srl_plugins.modules.inference.gpu import on_gpu
from srl_plugins.modules.inference.int8_linear import (
    FbgemmLinear,
    Int8Linear,
    OneDnnLinear,
    VnniLinear,
)

logger = logging.getLogger(__name__)

PRECISIONS = ("auto", "float32", "bfloat16", "int8")

_PROBE = 32

_current: ContextVar[str] = ContextVar("precision", default="float32")


def float_precision(device: torch.device) -> str:
    """bfloat16 only where the hardware has instructions for it; emulation is slower."""
    if device.type == "cuda":
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        fast = _cpu_has("amx_bf16") or _cpu_has("avx512_bf16")
    return "bfloat16" if fast else "float32"


@cache
def int8_kernel() -> type[Int8Linear]:
    """The fastest int8 product that this CPU and this torch have. `Int8Linear` only emulates."""
    if not (_cpu_has("avx512_vnni") or _cpu_has("avx2")):
        return Int8Linear
    kernels = [VnniLinear] if _cpu_has("avx512_vnni") else [FbgemmLinear, OneDnnLinear]
    if kernel := next(filter(kernel_works, kernels), None):
        return kernel
    logger.warning(
        "torch %s lacks the int8 kernel that srl_plugins calls, so prediction is slower.",
        torch.__version__,
    )
    return Int8Linear


def kernel_works(kernel: type[Int8Linear]) -> bool:
    """The int8 kernels are private to torch, so a release may drop or change them."""
    weight = torch.ones(_PROBE, _PROBE)
    try:
        with torch.autocast("cpu", enabled=False):
            linear = kernel(weight, weight[0])
            batches = (torch.ones(rows, _PROBE) for rows in (_PROBE, kernel.rows_per_thread))
            return all(torch.allclose(linear(ones), ones + _PROBE) for ones in batches)
    except (AttributeError, RuntimeError, TypeError):
        return False


def cpu_multiplies_int8() -> bool:
    return int8_kernel() is not Int8Linear


@cache
def automatic_precision(device: torch.device, allows_int8: bool = False) -> str:
    """int8 is not known to beat AMX's bfloat16."""
    fast_int8 = device.type == "cpu" and cpu_multiplies_int8() and not _cpu_has("amx_bf16")
    precision = "int8" if allows_int8 and fast_int8 else float_precision(device)
    logger.info("Precision on %s: %s", device, precision)
    return precision


@contextmanager
def computing_in(precision: str, device: torch.device) -> Iterator[None]:
    """Autocasts, and sets `current_precision`. With int8, other layers get `float_precision`."""
    precision = automatic_precision(device) if precision == "auto" else precision
    floats = float_precision(device) if precision == "int8" else precision
    token = _current.set(precision if device.type == "cpu" else floats)
    try:
        with (
            on_gpu(device, floats) if device.type == "cuda" else nullcontext(),
            torch.autocast(device.type, torch.bfloat16, enabled=floats == "bfloat16"),
        ):
            yield
    finally:
        _current.reset(token)


def current_precision() -> str:
    return _current.get()


@cache
def _cpu_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))
