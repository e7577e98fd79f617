"""Choosing how precisely to compute. A model's own weights always stay in float32."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache

import torch

logger = logging.getLogger(__name__)

PRECISIONS = ("auto", "float32", "bfloat16", "int8")

# On a CPU, oneDNN and torch each keep the low-precision kernels of the last 1,024 shapes. Batches
# seldom repeat a shape, so a long stream would fill a gigabyte with kernels that it used once.
_KEPT_KERNELS = "ONEDNN_PRIMITIVE_CACHE_CAPACITY"
_USER_KEEPS_KERNELS = _KEPT_KERNELS in os.environ
os.environ.setdefault(_KEPT_KERNELS, "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
# cuDNN's attention, which torch prefers on an H100, plans anew for every shape of batch.
os.environ.setdefault("TORCH_CUDNN_SDPA_DEPRIORITIZED", "1")

_PROBE = 32

_current: ContextVar[str] = ContextVar("precision", default="float32")


def expect_short_batches() -> None:
    """Those come back to a few hundred kernels, which under AVX2 are small. Call it first."""
    if not (_USER_KEEPS_KERNELS or _cpu_has("avx512_f")):
        os.environ[_KEPT_KERNELS] = "256"


def float_precision(device: torch.device) -> str:
    """bfloat16 only where the hardware has instructions for it; emulation is slower."""
    if device.type == "cuda":
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        fast = _cpu_has("amx_bf16") or _cpu_has("avx512_bf16")
    return "bfloat16" if fast else "float32"


def int8_instructions() -> str | None:
    """`vnni`, `avx2`, or nothing if int8 has to be emulated."""
    if _cpu_has("avx512_vnni"):
        return "vnni" if _kernel_works(_vnni_product) else None
    has_avx2 = _cpu_has("avx2") and torch.backends.mkldnn.is_available()
    return "avx2" if has_avx2 and _kernel_works(_avx2_product) else None


def _vnni_product(ones: torch.Tensor) -> torch.Tensor:
    return torch._int_mm(ones, ones)


def _avx2_product(ones: torch.Tensor) -> torch.Tensor:
    weight = torch.ops.onednn.qlinear_prepack(ones, None), ones[0].float(), ones[0].long() - 1
    return torch.ops.onednn.qlinear_pointwise(
        ones.byte(), 1.0, 0, *weight, None, 1.0, 0, torch.float32, "none", [], ""
    )


@cache
def _kernel_works(product: Callable[[torch.Tensor], torch.Tensor]) -> bool:
    """The int8 kernels are private to torch, so a release may drop or change them."""
    try:
        with torch.autocast("cpu", enabled=False):
            works = bool((product(torch.ones(_PROBE, _PROBE, dtype=torch.int8)) == _PROBE).all())
    except (AttributeError, RuntimeError, TypeError):
        works = False
    if not works:
        logger.warning(
            "torch %s lacks the int8 kernel that srl_plugins calls, so prediction is slower.",
            torch.__version__,
        )
    return works


def cpu_multiplies_int8() -> bool:
    return int8_instructions() is not None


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
            _on_gpu(device, floats) if device.type == "cuda" else nullcontext(),
            torch.autocast(device.type, torch.bfloat16, enabled=floats == "bfloat16"),
        ):
            yield
    finally:
        _current.reset(token)


def _on_gpu(device: torch.device, precision: str) -> AbstractContextManager[object]:
    """Makes it the thread's current GPU, or else some kernels would also open GPU 0."""
    if precision == "float32":
        # cuDNN would keep 10 bits of each number. This stays set, since the backward pass is later.
        torch.backends.cudnn.allow_tf32 = False
    is_current = device.index in (None, torch.cuda.current_device())
    return nullcontext() if is_current else torch.cuda.device(device)


def current_precision() -> str:
    return _current.get()


@cache
def _cpu_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))
