"""Scores by the distance from predicate to argument (Chen et al. 2022, figure 6)."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from srl_plugins.corpus import Sentence
from srl_plugins.scoring.counts import Counts
from srl_plugins.scoring.spans import WholeArgument, whole_arguments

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
        found, due = self._arguments(predicted), self._arguments(gold)
        for item in found | due:
            predicate, (_, pieces) = item
            distance = min(max(0, start - predicate, predicate + 1 - end) for start, end in pieces)
            name = self._names[bisect_right(self._bins, distance) - 1]
            self.counts[name] += Counts.of_sets(found & {item}, due & {item})

    def _arguments(self, sentence: Sentence) -> set[tuple[int, WholeArgument]]:
        frames = sentence.frames or ()
        if self._spans:
            return {(f.predicate, argument) for f in frames for argument in whole_arguments(f)}
        return {(f.predicate, (a.role, ((a.start, a.end),))) for f in frames for a in f.arguments}
