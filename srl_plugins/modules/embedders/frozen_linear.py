"""A frozen linear map that trains its neighbours through 8-bit products (Wortsman et al. 2023)."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from srl_plugins.modules.inference.precision import cpu_multiplies_int8, int8_kernel
from srl_plugins.structures.quantization import rotated

Product = Callable[[Tensor], Tensor]


class FrozenLinear(nn.Linear):
    """In float32 training on a CPU, x W^T and the gradient g W are computed in int8.

    Both sides of each product are `rotated`, and the mean of the rows of x goes through floats.
    In any other setting it is a plain linear map.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias
        self._products: dict[bool, Product] = {}

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_products": {}}

    def train(self, mode: bool = True) -> "FrozenLinear":
        self._products.clear()  # they hold copies of weights that may be replaced meanwhile
        return super().train(mode)

    def forward(self, inputs: Tensor) -> Tensor:
        in_float32 = inputs.is_cpu and not torch.is_autocast_enabled("cpu")
        if not (self.training and in_float32 and cpu_multiplies_int8()):
            return super().forward(inputs)
        return _Int8Product.apply(inputs, self)

    def multiply(self, rows: Tensor, transposed: bool) -> Tensor:
        """(rows, inputs) -> x W^T, or with `transposed`, (rows, outputs) -> g W."""
        if transposed not in self._products:
            weight = rotated(self.weight.T if transposed else self.weight)
            self._products[transposed] = int8_kernel()(weight, weight.new_zeros(len(weight)))
        return self._products[transposed](rotated(rows))


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, linear: FrozenLinear) -> Tensor:
        context.linear = linear
        rows = inputs.flatten(0, -2)
        mean = rows.mean(0)
        outputs = linear.multiply(rows - mean, transposed=False)
        outputs += nn.functional.linear(mean, linear.weight, linear.bias)
        return outputs.unflatten(0, inputs.shape[:-1])

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        rows = context.linear.multiply(gradient.flatten(0, -2), transposed=True)
        return rows.unflatten(0, gradient.shape[:-1]), None
