"""Vectors for things that are described by strings, such as a roleset by its definition's words."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn


class HashedFeatures(nn.Module):
    """The mean of each item's features' vectors, which start at zero.

    Features are hashed into `size` rows, so there is no vocabulary to build or to store.
    """

    def __init__(self, size: int, dim: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(size, dim))

    def ids(self, features: Iterable[str]) -> tuple[int, ...]:
        return tuple(zlib.crc32(feature.encode()) % len(self.weight) for feature in features)

    def forward(self, items: Sequence[Sequence[int]]) -> Tensor:
        """N lists of `ids` -> (N, dim). An item without features gets zeros."""
        device = self.weight.device
        ids = torch.tensor(list(chain.from_iterable(items)), dtype=torch.long, device=device)
        offsets = torch.tensor([0, *accumulate(map(len, items))], device=device)
        return nn.functional.embedding_bag(ids, self.weight, offsets, include_last_offset=True)


def content_words(text: str) -> list[str]:
    """Cut to five letters, which is stemming enough to join `buyer` and `buyers`."""
    return sorted({word[:5] for word in re.findall(r"\w{3,}", text.lower())})
