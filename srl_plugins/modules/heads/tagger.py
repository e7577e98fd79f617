"""Part-of-speech tags, and from them whether a predicate is a verb, a noun or an adjective."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from torch import Tensor, nn

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats.syntax_columns import tags, word_class
from srl_plugins.lexicon.word_forms import WORD_CLASSES
from srl_plugins.modules import namespaces
from srl_plugins.modules.losses import IGNORE, mean_cross_entropy, padded_targets
from srl_plugins.structures.transfers import constant, to_lists


class Tagger(nn.Module, FromParams):
    """A linear classifier over the training corpus's tags.

    Args:
        weight: of its loss.
        detach: keeps this task's loss from the shared weights.
    """

    def __init__(
        self, vocab: Vocabulary, input_dim: int, weight: float = 1.0, detach: bool = False
    ) -> None:
        super().__init__()
        self._weight, self.detached = weight, detach
        known = namespaces.entries(vocab, namespaces.TAGS)
        self.names = known
        self._ids: dict[str | None, int] = {tag: index for index, tag in enumerate(known)}
        self._membership = tuple(
            tuple(word_class(tag) == name for name in WORD_CLASSES) for tag in known
        )
        self.knows_word_classes = any(map(any, self._membership))
        self.scorer = nn.Linear(input_dim, max(1, len(known)))

    def loss(self, states: Tensor, mask: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        """The mean over the tagged words of (batch, words, input_dim)."""
        rows = [[self._ids.get(tag, IGNORE) for tag in tags(sentence)] for sentence in sentences]
        scores = self.scorer(states.detach() if self.detached else states)
        return self._weight * mean_cross_entropy(scores, padded_targets(rows, mask))

    def word_classes(self, states: Tensor) -> Sequence[str | None]:
        """For each of (N, input_dim), the class whose tags are likeliest together."""
        if (totals := self.class_probabilities(states)) is None:
            return [None] * len(states)
        return [WORD_CLASSES[index] for index in totals.argmax(-1).tolist()]

    def class_probabilities(self, states: Tensor) -> Tensor | None:
        """(N, input_dim) -> (N, classes), if the corpus's tags show word classes."""
        if not self.knows_word_classes:
            return None
        probabilities = self.scorer(states).float().softmax(-1)
        return (probabilities @ constant(states.device, self._membership, torch.float32)).float()

    def best_tags(self, states: Tensor, mask: Tensor) -> list[tuple[str, ...]]:
        """Each sentence's, from (batch, words, input_dim); none if the corpus had no tags."""
        rows = zip(*to_lists(self.scorer(states).argmax(-1), mask.sum(1)), strict=True)
        return [tuple(self.names[tag] for tag in row[:end] if self.names) for row, end in rows]
