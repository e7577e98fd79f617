"""The predicates of a batch as one flat list, so that no work is spent on other words' rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from srl_plugins.structures.transfers import (
    to_device,
    to_host,
    to_lists,
    true_places,
    with_host_copy,
)


@dataclass(frozen=True)
class Predicates:
    """N predicates, ordered by sentence and then by position. Both tensors have shape (N,).

    `offset` is the number of the batch's predicates that come before these.
    """

    sentence: Tensor
    position: Tensor
    offset: int = 0

    @classmethod
    def from_flags(cls, flags: Tensor) -> "Predicates":
        known = to_host(flags)[0].nonzero().T.contiguous()
        rows, positions = map(with_host_copy, true_places(flags, known.size(1)), known)
        return cls(rows, positions)

    def __len__(self) -> int:
        return len(self.sentence)

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(*to_lists(self.sentence, self.position), strict=True))

    def select(self, states: Tensor) -> Tensor:
        """(batch, words, ...) -> (N, ...)"""
        return states[self.sentence, self.position]

    def slots(self) -> Tensor:
        """(N,): each predicate's rank within its sentence."""
        order = torch.arange(len(self), device=self.sentence.device)
        return order - torch.searchsorted(self.sentence, self.sentence)

    def most_in_a_sentence(self) -> int:
        return int(to_host(self.sentence)[0].bincount(minlength=1).max())

    @property
    def places(self) -> slice:
        """Where these are among all the batch's predicates."""
        return slice(self.offset, self.offset + len(self))

    def split(self, size: int) -> Iterator["Predicates"]:
        """Parts of at most `size` predicates; one empty part if there are none."""
        both = self.sentence, self.position
        for start in range(0, max(1, len(self)), size):
            rows, positions = (
                with_host_copy(own[start : start + size].contiguous(), known[start : start + size])
                for own, known in zip(both, to_host(*both), strict=True)
            )
            yield Predicates(rows, positions, self.offset + start)


def position_flags(positions: Sequence[Sequence[int]], like: Tensor) -> Tensor:
    """A boolean (batch, words) tensor, shaped like `like`, that is true at each row's positions."""
    rows = [row for row, row_positions in enumerate(positions) for _ in row_positions]
    flags = torch.zeros(like.shape, dtype=torch.bool)
    flags[rows, [position for row in positions for position in row]] = True
    return to_device(like.device, flags)[0]
