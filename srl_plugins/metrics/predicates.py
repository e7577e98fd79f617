"""How well predicates are found, and their rolesets chosen."""

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric, precision_recall_f1
from srl_plugins.scoring.counts import Counts, ratio


@Metric.register("srl_predicates")
class PredicateMetric(SentenceMetric):
    """Precision, recall and F1 of the predicates' positions."""

    def reset(self) -> None:
        self.counts = Counts()

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        if gold.frames is not None:
            self.counts += Counts.of_sets(set(predicted.predicates), set(gold.predicates))

    def values(self) -> dict[str, float]:
        return precision_recall_f1(self.counts, "predicate_") if self.counts != Counts() else {}


@Metric.register("srl_rolesets")
class RolesetMetric(SentenceMetric):
    """Among correct predicates, the share whose whole roleset, lemma included, is right."""

    def reset(self) -> None:
        self.correct = self.total = 0

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        due = {frame.predicate: frame.roleset for frame in gold.labelled_frames if frame.roleset}
        for frame in predicted.frames or ():
            if frame.predicate in due:
                self.total += 1
                self.correct += frame.roleset == due[frame.predicate]

    def values(self) -> dict[str, float]:
        return {"roleset_accuracy": ratio(self.correct, self.total)} if self.total else {}
