"""Scores by the distance from predicate to argument (Chen et al. 2022, figure 6)."""

from bisect import bisect_right
from collections.abc import Sequence, Set
from itertools import pairwise

from srl_plugins.corpus import Sentence
from srl_plugins.scoring.arguments import ScoredArgument, scored_arguments
from srl_plugins.scoring.counts import Counts, counts_by

DEFAULT_BINS = (0, 3, 6, 9)


class DistanceScores:
    """Running counts for each bin. The distance is that to the argument's nearest word.

    Args:
        bins: each bin's least distance, rising from 0.
        spans: `C-` pieces join their argument, as in `srl-eval.pl`.
    """

    def __init__(self, bins: Sequence[int] = DEFAULT_BINS, spans: bool = False) -> None:
        if not bins or bins[0] != 0 or any(low >= high for low, high in pairwise(bins)):
            raise ValueError(f"The bins are {list(bins)}; give their least distances, from 0 up.")
        self._bins, self._spans = bins, spans
        self._names = [f"{low}-{high - 1}" for low, high in pairwise(bins)] + [f"{bins[-1]}+"]
        self.counts = dict.fromkeys(self._names, Counts())

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        self.add_arguments(*(scored_arguments([s], self._spans) for s in (predicted, gold)))

    def add_arguments(self, found: Set[ScoredArgument], due: Set[ScoredArgument]) -> None:
        for name, counts in counts_by(self._bin, found, due).items():
            self.counts[name] += counts

    def _bin(self, argument: ScoredArgument) -> str:
        return self._names[bisect_right(self._bins, argument.distance) - 1]
