"""The predicates of a batch as one flat list, so that no work is spent on other words' rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Predicates:
    """N predicates, ordered by sentence and then by position. Both tensors have shape (N,)."""

    sentence: Tensor
    position: Tensor

    @classmethod
    def from_flags(cls, flags: Tensor) -> "Predicates":
        return cls(*flags.nonzero(as_tuple=True))

    def __len__(self) -> int:
        return len(self.sentence)

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.sentence.tolist(), self.position.tolist(), strict=True))

    def select(self, states: Tensor) -> Tensor:
        """(batch, words, ...) -> (N, ...)"""
        return states[self.sentence, self.position]

    def slots(self) -> Tensor:
        """(N,): each predicate's rank within its sentence."""
        order = torch.arange(len(self), device=self.sentence.device)
        return order - torch.searchsorted(self.sentence, self.sentence)

    def split(self, size: int) -> Iterator["Predicates"]:
        """Parts of at most `size` predicates; one empty part if there are none."""
        for parts in zip(self.sentence.split(size), self.position.split(size), strict=True):
            yield Predicates(*(part.contiguous() for part in parts))


def position_flags(positions: Sequence[Sequence[int]], like: Tensor) -> Tensor:
    """A boolean (batch, words) tensor, shaped like `like`, that is true at each row's positions."""
    rows = [row for row, row_positions in enumerate(positions) for _ in row_positions]
    flags = torch.zeros(like.shape, dtype=torch.bool)
    flags[rows, [position for row in positions for position in row]] = True
    return flags.to(like.device)
