"""Choosing between float32 and bfloat16. Weights always stay in float32."""

import logging
from functools import cache

import torch

logger = logging.getLogger(__name__)

PRECISIONS = ("auto", "float32", "bfloat16")


@cache
def automatic_precision(device: torch.device) -> str:
    """bfloat16 only where the hardware has instructions for it; emulation is slower."""
    if device.type == "cuda":
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        capabilities = torch.cpu.get_capabilities()
        fast = bool(capabilities.get("amx_bf16") or capabilities.get("avx512_bf16"))
    precision = "bfloat16" if fast else "float32"
    logger.info("Precision on %s: %s", device, precision)
    return precision


def autocast(precision: str, device: torch.device) -> torch.autocast:
    if precision == "auto":
        precision = automatic_precision(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == "bfloat16")
