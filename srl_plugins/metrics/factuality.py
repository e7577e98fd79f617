"""How well a model tells the events that happened from those that did not."""

from statistics import StatisticsError, correlation

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric
from srl_plugins.scoring.counts import ratio

_UNDECIDED = 0.5


@Metric.register("srl_factuality")
class FactualityMetric(SentenceMetric):
    """Pearson's r with people's ratings, and the share of verbs that are on the rating's side.

    The share leaves out verbs whose raters were undecided. A rated verb that gets no score counts
    as 0.5, which is on neither side.
    """

    def reset(self) -> None:
        self.pairs: list[tuple[float, float]] = []

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        found = {frame.predicate: frame.factual_score for frame in predicted.frames or ()}
        for frame in gold.frames or ():
            if frame.factual_score is not None:
                score = found.get(frame.predicate)
                self.pairs.append((_UNDECIDED if score is None else score, frame.factual_score))

    def summary(self) -> dict[str, float]:
        if not self.pairs:
            return {}
        decided = [(score, rating) for score, rating in self.pairs if rating != _UNDECIDED]
        right = sum((score - _UNDECIDED) * (rating - _UNDECIDED) > 0 for score, rating in decided)
        try:
            pearson = correlation(*zip(*self.pairs, strict=True))
        except StatisticsError:  # one side is constant
            pearson = 0.0
        return {"factuality_accuracy": ratio(right, len(decided)), "factuality_pearson": pearson}
