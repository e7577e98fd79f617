"""Linear maps from (rows, inputs) to (rows, outputs) in 8-bit integers, for inference on a CPU.

Each input row has its own scale, so its result does not depend on its batch.
"""

import warnings

import torch
from torch import Tensor

from srl_plugins.structures.quantization import quantize_rows, rotated, row_scales

# AVX2 adds two products of an unsigned input and a weight in 16 bits: 2 * 255 * 64 still fits.
_AVX2_LARGEST_WEIGHT = 64
_UNSIGNED_ZERO = 128
# Rounding down after adding a half rounds to the nearest. As tensors, they need no wrapping.
_ZERO, _ZERO_AND_A_HALF = torch.tensor([_UNSIGNED_ZERO, _UNSIGNED_ZERO + 0.5], device="cpu")
# oneDNN compiles and keeps a kernel for each number of rows that it meets.
_ROW_MULTIPLE = 16
_MANY_ROWS = 256


class Int8Linear:
    """For any CPU. Without VNNI torch's int8 product is a slow loop, so it goes through floats."""

    # How many rows each thread should get at a time. More would leave the processor's cache.
    rows_per_thread = 256
    _largest_weight = 127

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._bias = bias
        self._pack(*quantize_rows(weight, self._largest_weight))

    def __call__(self, inputs: Tensor) -> Tensor:
        scales = row_scales(inputs)
        products = self._products(inputs, scales)
        return torch.addcmul(self._bias, products, scales, out=products)

    def _pack(self, values: Tensor, scales: Tensor) -> None:
        self._weight, self._scales = values.T, scales.T

    def _products(self, inputs: Tensor, scales: Tensor) -> Tensor:
        """round(inputs / scales) times the weights, in float32."""
        return ((inputs / scales).round_() @ self._weight.float()).mul_(self._scales)


class VnniLinear(Int8Linear):
    """The same integers, multiplied by AVX-512 VNNI."""

    def _products(self, inputs: Tensor, scales: Tensor) -> Tensor:
        values = (inputs / scales).round_().to(torch.int8)
        return torch._int_mm(values, self._weight).float().mul_(self._scales)


class OneDnnLinear(Int8Linear):
    """oneDNN's AVX2 product of unsigned 8-bit inputs and 7-bit weights."""

    rows_per_thread = 512
    _largest_weight = _AVX2_LARGEST_WEIGHT

    def _pack(self, values: Tensor, scales: Tensor) -> None:
        packed = torch.ops.onednn.qlinear_prepack(values, None)
        self._packed = packed, scales.flatten(), torch.zeros(len(values), dtype=torch.long)

    def _products(self, inputs: Tensor, scales: Tensor) -> Tensor:
        rows, dim = inputs.shape
        values = torch.empty(rows + -rows % _ROW_MULTIPLE, dim, dtype=torch.uint8)
        # Through 16 bits the cast is four times as fast.
        values[:rows] = torch.addcdiv(_ZERO_AND_A_HALF, inputs, scales).short()
        return torch.ops.onednn.qlinear_pointwise(
            values, 1.0, _UNSIGNED_ZERO, *self._packed, None, 1.0, 0, torch.float32, "none", [], ""
        )[:rows]


class FbgemmLinear(OneDnnLinear):
    """The same, with FBGEMM for a few rows: oneDNN rearranges the weights on every call."""

    def _pack(self, values: Tensor, scales: Tensor) -> None:
        super()._pack(values, scales)
        zeros = torch.zeros(len(values), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # torch has deprecated quantized tensors
            scaled = torch._make_per_channel_quantized_tensor(values, scales.flatten(), zeros, 0)
            self._weight = torch.ops.quantized.linear_prepack(scaled, None)
        # The public call would first search its arguments for fake objects, which tracing uses.
        self._multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32._op

    def _products(self, inputs: Tensor, scales: Tensor) -> Tensor:
        if len(inputs) >= _MANY_ROWS:
            return super()._products(inputs, scales)
        values = torch.addcdiv(_ZERO_AND_A_HALF, inputs, scales).floor_().sub_(_ZERO)
        return self._multiply(values, 1.0, _UNSIGNED_ZERO, self._weight)


class CentredLinear:
    """x W^T + b as ((x - c) H)(W H)^T + (c W^T + b), with H from `rotated`.

    A wide encoder has a few huge activations, much the same for every piece, which would use up a
    row's 8 bits. The centre c takes most of them out. It is the mean of the first call's rows.
    """

    def __init__(self, kernel: type[Int8Linear], weight: Tensor, bias: Tensor) -> None:
        self._unpacked: tuple[type[Int8Linear], Tensor, Tensor] | None = kernel, weight, bias

    def __call__(self, inputs: Tensor) -> Tensor:
        if self._unpacked is not None:
            (kernel, weight, bias), self._unpacked = self._unpacked, None
            self._centre = inputs.mean(0)
            self._linear = kernel(rotated(weight), bias + weight @ self._centre)
        return self._linear(rotated(inputs - self._centre))
