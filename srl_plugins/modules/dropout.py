"""Dropout with masks that are cheap on a CPU."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16
_DRAWS_IN_A_NUMBER = 4


class Dropout(nn.Dropout):
    """torch's dropout, whose CPU kernel draws a whole random number for each unit.

    On a CPU, this one cuts each 64-bit number into four draws, so there p is rounded to a multiple
    of 1 / 65,536.
    """

    def forward(self, input: Tensor) -> Tensor:
        dropped_levels = round(self.p * _LEVELS)
        if not (self.training and input.is_cpu and 0 < dropped_levels < _LEVELS):
            return super().forward(input)
        numbers = torch.empty(-(-input.numel() // _DRAWS_IN_A_NUMBER), dtype=torch.int64)
        draws = numbers.random_(torch.iinfo(torch.int64).min, None).view(torch.int16)
        kept = draws[: input.numel()].view(input.shape) >= dropped_levels - _LEVELS // 2
        # Bytes become floats faster than booleans do.
        return input * kept.view(torch.uint8).to(input.dtype) * (1 / (1 - dropped_levels / _LEVELS))
