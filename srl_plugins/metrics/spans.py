"""The scores of span SRL."""

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric, named_counts, precision_recall_f1
from srl_plugins.scoring.spans import SpanScores


@Metric.register("srl_spans")
class SpanMetric(SentenceMetric):
    """`f1`, `precision` and `recall` as `srl-eval.pl`; in detail also `ARG0_f1` and so on."""

    def reset(self) -> None:
        self.scores = SpanScores()

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        if gold.labelled:
            self.scores.add(predicted, gold)

    def values(self) -> dict[str, float]:
        return precision_recall_f1(self.scores.arguments, "")

    def details(self) -> dict[str, float]:
        values = {"perfect_propositions": self.scores.perfect_propositions.recall}
        values |= named_counts(self.scores.arguments, "")
        for role, counts in sorted(self.scores.roles.items()):
            values |= precision_recall_f1(counts, f"{role}_")
        return values
