"""The scores of dependency SRL."""

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric, named_counts, precision_recall_f1
from srl_plugins.scoring.dependency import DependencyScores


@Metric.register("srl_dependency")
class DependencyMetric(SentenceMetric):
    """`las`, Chen et al.'s F1 of arguments alone, and `semantic_f1`, that of `eval09.pl`."""

    def reset(self) -> None:
        self.scores = DependencyScores()

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        if gold.labelled:
            self.scores.add(predicted, gold)

    def values(self) -> dict[str, float]:
        if not self.scores.exact_sentences.gold:  # a blind file
            return {}
        arguments = self.scores.arguments
        return {
            "las": arguments.f1,
            "las_precision": arguments.precision,
            "las_recall": arguments.recall,
            **precision_recall_f1(self.scores.semantic, "semantic_"),
        }

    def details(self) -> dict[str, float]:
        return named_counts(self.scores.arguments, "las_") | named_counts(
            self.scores.semantic, "semantic_"
        )
