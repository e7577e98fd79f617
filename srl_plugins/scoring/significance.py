"""Whether two systems differ, from each sentence's (correct, predicted, gold) counts.

F1 depends on the counts' sums alone, so a block of trials is one matrix product. SciPy's
`permutation_test` and `bootstrap` would gather the counts anew for each trial.
"""

from collections.abc import Iterator

import numpy
from numpy.typing import ArrayLike, NDArray

_CELLS_AT_A_TIME = 2_000_000
_ROUNDING = 1e-12


def randomisation_test(
    baseline: ArrayLike, system: ArrayLike, trials: int = 10_000, seed: int = 0
) -> float:
    """The two-sided p-value of the difference in F1. The counts are (sentences, 3).

    A trial swaps the two systems' counts in each sentence with probability 1/2. With c trials as
    extreme as the observation, p = (c + 1) / (trials + 1). If there are no more ways to swap than
    trials, each is tried once and p is exact.
    """
    first, second = numpy.asarray(baseline, float), numpy.asarray(system, float)
    moves = (second - first)[(first != second).any(1)]
    totals = first.sum(0), second.sum(0)

    def extreme(swaps: NDArray) -> int:
        moved = swaps @ moves
        differences = _f1(totals[1] - moved) - _f1(totals[0] + moved)
        return int((abs(differences) >= abs(_f1(totals[1]) - _f1(totals[0])) - _ROUNDING).sum())

    if (ways := 2 ** len(moves)) <= trials:
        return extreme(numpy.arange(ways)[:, None] >> numpy.arange(len(moves)) & 1) / ways
    generator = numpy.random.default_rng(seed)
    swaps = (generator.integers(2, size=shape, dtype=bool) for shape in _blocks(trials, len(moves)))
    return (sum(map(extreme, swaps)) + 1) / (trials + 1)


def bootstrap_interval(
    baseline: ArrayLike,
    system: ArrayLike,
    trials: int = 10_000,
    seed: int = 0,
    confidence: float = 0.95,
) -> tuple[float, float]:
    """The percentile interval of the system's F1 minus the baseline's, resampling sentences."""
    counts = numpy.hstack([baseline, system], dtype=float)
    generator = numpy.random.default_rng(seed)
    differences = []
    for rows, sentences in _blocks(trials, len(counts)):
        drawn = generator.integers(sentences, size=(rows, sentences))
        drawn += sentences * numpy.arange(rows)[:, None]
        sums = numpy.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape) @ counts
        differences.append(_f1(sums[:, 3:]) - _f1(sums[:, :3]))
    tail = (1 - confidence) / 2
    low, high = numpy.quantile(numpy.concatenate(differences), [tail, 1 - tail])
    return float(low), float(high)


def _f1(counts: NDArray) -> NDArray:
    return 2 * counts[..., 0] / numpy.maximum(counts[..., 1] + counts[..., 2], 1)


def _blocks(trials: int, sentences: int) -> Iterator[tuple[int, int]]:
    rows = max(1, _CELLS_AT_A_TIME // sentences)
    for done in range(0, trials, rows):
        yield min(rows, trials - done), sentences
