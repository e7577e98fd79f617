"""Matrices as 8-bit integers, with a scale for each row."""

from collections.abc import Mapping
from functools import cache
from math import gcd

import torch
from torch import Tensor

_INT8_MAX = 127
_SCALES = ":scales"
# Smaller tensors, such as biases and norms, take little room and are the most sensitive.
_LEAST_SIZE = 4096
_CHEAP_TO_COPY = 1 << 16
_ROTATED_TOGETHER = 32


def row_scales(matrix: Tensor, largest: int = _INT8_MAX) -> Tensor:
    """(rows, dim) -> (rows, 1) divisors, which bring each row's greatest magnitude to `largest`."""
    if matrix.numel() <= _CHEAP_TO_COPY:
        greatest = matrix.abs().amax(1, keepdim=True)
    else:
        greatest = torch.maximum(matrix.amax(1, keepdim=True), matrix.amin(1, keepdim=True).neg_())
    return greatest.clamp_min_(1e-12).div_(largest)


def quantize_rows(matrix: Tensor, largest: int = _INT8_MAX) -> tuple[Tensor, Tensor]:
    """(rows, dim) -> int8 values and (rows, 1) scales, whose product is near the matrix."""
    scales = row_scales(matrix, largest)
    return (matrix / scales).round_().to(torch.int8), scales


def rotated(matrix: Tensor) -> Tensor:
    """(rows, dim) -> the same, with each block of 32 columns times a Hadamard matrix H.

    H is orthogonal, so (x H)(W H)^T = x W^T. It spreads a large encoder's few huge activations
    over their blocks, and the rest of a row then keeps more of its 8 bits.
    """
    size = gcd(matrix.size(1), _ROTATED_TOGETHER)
    return (matrix.reshape(-1, size) @ _hadamard(size)).view(matrix.shape)


@cache
@torch.inference_mode(False)
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5, _hadamard(size // 2))


def compact_weights(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Each large float tensor becomes int8, and `NAME:scales` holds one scale for each vector."""
    compact = dict(weights)
    for name, tensor in weights.items():
        if tensor.is_floating_point() and tensor.dim() > 1 and tensor.numel() >= _LEAST_SIZE:
            values, scales = quantize_rows(tensor.float().flatten(0, -2))
            compact[name] = values.view(tensor.shape)
            compact[name + _SCALES] = scales.view(*tensor.shape[:-1], 1)
    return compact


def expand_weights(
    weights: Mapping[str, Tensor], into: Mapping[str, Tensor] | None = None
) -> dict[str, Tensor]:
    """Undoes `compact_weights`, and leaves other weights as they are.

    A tensor of `into` with the same name and shape is overwritten, which saves a copy.
    """
    expanded = {name: tensor for name, tensor in weights.items() if not name.endswith(_SCALES)}
    for name, tensor in expanded.items():
        if tensor.dtype == torch.int8:
            target = (into or {}).get(name)
            if target is None or target.shape != tensor.shape:
                target = torch.empty(tensor.shape)
            expanded[name] = target.copy_(tensor).mul_(weights[name + _SCALES])
    return expanded
