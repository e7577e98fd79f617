"""Noticing a model that has collapsed to the null label."""

import logging

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric
from srl_plugins.scoring.counts import ratio

logger = logging.getLogger(__name__)


@Metric.register("srl_argument_ratio")
class ArgumentRatio(SentenceMetric):
    """Predicted arguments over gold ones. It warns if the model predicted none."""

    def reset(self) -> None:
        self.predicted = self.gold = 0

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        if gold.labelled:
            self.predicted += sum(len(frame.arguments) for frame in predicted.frames or ())
            self.gold += sum(len(frame.arguments) for frame in gold.labelled_frames)

    def summary(self) -> dict[str, float]:
        if self.gold and not self.predicted:
            logger.warning(
                "The model predicts only the null label, where there are %d arguments. If that "
                "outlasts the warm-up, it has collapsed: try a lower learning rate or a new seed.",
                self.gold,
            )
        return {"argument_ratio": ratio(self.predicted, self.gold)} if self.gold else {}
