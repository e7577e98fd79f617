"""Grouping sequences so that little of a batch is padding."""

from collections.abc import Iterable, Iterator, Sequence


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


def split_wasteful(
    group: list[int], lengths: Sequence[int], batch_cost: int
) -> Iterator[list[int]]:
    """Cuts a group of rising lengths wherever that saves more padding than a batch costs."""
    longest = lengths[group[-1]]
    saving, cut = max(((at + 1) * (longest - lengths[own]), at + 1) for at, own in enumerate(group))
    if saving <= batch_cost:
        yield group
    else:
        yield from split_wasteful(group[:cut], lengths, batch_cost)
        yield from split_wasteful(group[cut:], lengths, batch_cost)


def split_by_padding(
    group: list[int], lengths: Sequence[int], share: float, free: int
) -> Iterator[list[int]]:
    """Cuts a group of rising lengths into parts whose padding is at most `share` of their content.

    A part may always have `free` places of padding, which keeps a few short sequences together.
    """
    end, content = len(group), 0
    for start in reversed(range(len(group))):
        content += lengths[group[start]]
        if (end - start) * lengths[group[end - 1]] - content > max(share * content, free):
            yield group[start + 1 : end]
            end, content = start + 1, lengths[group[start]]
    if end:
        yield group[:end]
