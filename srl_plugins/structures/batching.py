"""Grouping sequences so that little of a batch is padding."""

from collections.abc import Iterable, Sequence


def group_under_budget(
    order: Iterable[int], lengths: Sequence[int], budget: int, max_size: int | None = None
) -> list[list[int]]:
    """Cuts `order` into runs whose padded size, count x longest, is within the budget.

    A sequence that exceeds the budget gets a group of its own.
    """
    groups: list[list[int]] = []
    longest = 0
    for index in order:
        longest = max(longest, lengths[index])
        if not groups or longest * (len(groups[-1]) + 1) > budget or len(groups[-1]) == max_size:
            groups.append([])
            longest = lengths[index]
        groups[-1].append(index)
    return groups
