"""Linear maps from (rows, inputs) to (rows, outputs) in 8-bit integers, for inference on a CPU.

Each input row has its own scale, so its result does not depend on its batch.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from srl_plugins.modules.inference.precision import int8_instructions
from srl_plugins.structures.quantization import quantize_rows, row_scales

# AVX2 adds two products of an unsigned input and a weight in 16 bits: 2 * 255 * 64 still fits.
_AVX2_LARGEST_WEIGHT = 64
_UNSIGNED_ZERO = 128
# oneDNN compiles and keeps a kernel for each number of rows that it meets.
_ROW_MULTIPLE = 16


class Int8Linear:
    """Without VNNI, torch's int8 product is a slow loop, so the same integers go through floats."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight, self._scales = (part.T for part in quantize_rows(weight))
        self._bias = bias
        self._multiply: Callable[[Tensor, Tensor], Tensor] = torch.mm
        if int8_instructions() == "vnni":
            self._multiply = torch._int_mm
        else:
            self._weight = self._weight.float()

    def __call__(self, inputs: Tensor) -> Tensor:
        values, scales = quantize_rows(inputs)
        products = self._multiply(values.to(self._weight.dtype), self._weight)
        products = products.float().mul_(self._scales)
        return torch.addcmul(self._bias, products, scales, out=products)


class Avx2Linear:
    """oneDNN's product of unsigned 8-bit inputs and 7-bit weights."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        values, scales = quantize_rows(weight, _AVX2_LARGEST_WEIGHT)
        packed = torch.ops.onednn.qlinear_prepack(values, None)
        self._weight = packed, scales.flatten(), torch.zeros(len(weight), dtype=torch.long)
        self._bias = bias

    def __call__(self, inputs: Tensor) -> Tensor:
        scales, (rows, dim) = row_scales(inputs), inputs.shape
        values = torch.empty(rows + -rows % _ROW_MULTIPLE, dim, dtype=torch.uint8)
        # The cast rounds down, so a half is added. Through 16 bits it is four times as fast.
        values[:rows] = (inputs / scales).add_(_UNSIGNED_ZERO + 0.5).short()
        products = torch.ops.onednn.qlinear_pointwise(
            values, 1.0, _UNSIGNED_ZERO, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )[:rows]
        return torch.addcmul(self._bias, products, scales, out=products)
