"""A parser's attachment scores."""

from allennlp.training.metrics import Metric

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric
from srl_plugins.scoring.counts import ratio


@Metric.register("srl_attachment")
class AttachmentMetric(SentenceMetric):
    """Unlabelled and labelled attachment. Punctuation counts, as in `eval09.pl`."""

    def reset(self) -> None:
        self.words = self.right_heads = self.right_arcs = 0

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        found, due = predicted.tree, gold.tree
        if found is None or due is None:
            return
        self.words += len(due.heads)
        for word, head in enumerate(due.heads):
            if found.heads[word] == head:
                self.right_heads += 1
                self.right_arcs += found.relations[word] == due.relations[word]

    def values(self) -> dict[str, float]:
        if not self.words:
            return {}
        return {
            "parser_uas": ratio(self.right_heads, self.words),
            "parser_las": ratio(self.right_arcs, self.words),
        }
