"""Whether a verb is active, passive or an auxiliary."""

from collections.abc import Sequence

from allennlp.common import FromParams
from torch import Tensor, nn

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats.syntax_columns import tags, word_class
from srl_plugins.corpus.verb_forms import VERB_FORMS, verb_form
from srl_plugins.modules.losses import IGNORE, mean_cross_entropy
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import tensor_on


class VerbFormClassifier(nn.Module, FromParams):
    """A linear classifier, which learns from the verbs that have a tag and a UD tree.

    Args:
        weight: of its loss.
    """

    def __init__(self, input_dim: int, weight: float = 0.2) -> None:
        super().__init__()
        self._weight = weight
        self.scorer = nn.Linear(input_dim, len(VERB_FORMS))
        nn.init.zeros_(self.scorer.weight)

    def loss(self, states: Tensor, predicates: Predicates, sentences: Sequence[Sentence]) -> Tensor:
        """The mean over the predicates' (N, input_dim) states."""
        tagged = [tags(sentence) for sentence in sentences]
        targets = []
        for row, word in predicates.pairs():
            tree, own = sentences[row].tree, tagged[row]
            is_verb = own and word_class(own[word] or "") == "verb"
            targets.append(
                VERB_FORMS.index(verb_form(word, tree, own)) if tree and is_verb else IGNORE
            )
        gold = tensor_on(states.device, targets)
        return self._weight * mean_cross_entropy(self.scorer(states), gold)

    def forward(self, states: Tensor) -> list[str]:
        return [VERB_FORMS[index] for index in self.scorer(states).argmax(-1).tolist()]
