"""Vectors for things that are described by strings, such as a roleset by its definition's words."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import numpy
import torch
from torch import Tensor, nn

from srl_plugins.structures.transfers import to_device


class HashedFeatures(nn.Module):
    """The mean of each item's features' vectors, which start at zero.

    Features are hashed into `size` rows, so there is no vocabulary to build or to store.
    """

    def __init__(self, size: int, dim: int) -> None:
        super().__init__()
        self._size = size
        self.weight = nn.Parameter(torch.zeros(size, dim))

    def ids(self, features: Iterable[str]) -> tuple[int, ...]:
        return tuple([zlib.crc32(feature.encode()) % self._size for feature in features])

    def forward(self, items: Sequence[Sequence[int]]) -> Tensor:
        """N lists of `ids` -> (N, dim). An item without features gets zeros."""
        return self.means(*to_device(self.weight.device, *bags(items)))

    def means(self, ids: Tensor, offsets: Tensor) -> Tensor:
        """The same from `bags`, for a caller that sends them to the device with other tensors."""
        return nn.functional.embedding_bag(ids, self.weight, offsets, include_last_offset=True)


def bags(items: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """The items' ids end to end, and the N + 1 places at which items start or end."""
    ids = numpy.fromiter(chain.from_iterable(items), numpy.int64)
    return torch.from_numpy(ids), torch.tensor([0, *accumulate(map(len, items))])


def content_words(text: str) -> list[str]:
    """Cut to five letters, which is stemming enough to join `buyer` and `buyers`."""
    return sorted({word[:5] for word in re.findall(r"\w{3,}", text.lower())})
