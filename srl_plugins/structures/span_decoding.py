"""Choosing a predicate's arguments among scored spans."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Candidate(NamedTuple):
    """A labelled span. Two candidates that share a bit of `exclusive` cannot both be chosen."""

    start: int
    end: int
    weight: float
    exclusive: int = 0
    label: int = 0
    probability: float = 1.0


def best_spans(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    """The non-overlapping candidates of greatest total weight, in word order.

    best[end, used | bits] = max(best[end - 1, used | bits], best[start, used] + weight)
    """
    ends = [0]
    tables: list[dict[int, tuple[float, tuple[Candidate, ...]]]] = [{0: (0.0, ())}]
    for candidate in sorted(candidates, key=lambda candidate: candidate.end):
        before = tables[bisect_right(ends, candidate.start) - 1]
        if ends[-1] != candidate.end:
            ends.append(candidate.end)
            tables.append(dict(tables[-1]))
        for used, (weight, chosen) in before.items():
            if used & candidate.exclusive:
                continue
            state, total = used | candidate.exclusive, weight + candidate.weight
            if state not in tables[-1] or total > tables[-1][state][0]:
                tables[-1][state] = total, (*chosen, candidate)
    return max(tables[-1].values(), key=lambda entry: entry[0])[1]
