"""The syntax-agnostic baseline, on which the other dependency models build."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from srl_plugins.corpus import Argument
from srl_plugins.corpus.sentence import label_arguments, span_labels
from srl_plugins.metrics.dependency import DependencyMetric
from srl_plugins.models.base import Batch
from srl_plugins.models.srl import NULL_LABEL, Encoded, SrlModel
from srl_plugins.models.teaching import LEAST_BELIEF
from srl_plugins.modules.heads.biaffine import PairProjection, RoleBiaffine
from srl_plugins.modules.losses import IGNORE, smoothed_losses
from srl_plugins.modules.options import check_choice
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import tensor_on, to_host, to_lists

RoleScorer = Callable[[Predicates], Tensor]
"""From N predicates to the log-scores of their (N, words, labels) pairs."""


@Model.register("srl_transformer")
class TransformerModel(SrlModel):
    """Gives each (predicate, word) pair one role or none, by a biaffine scorer and an argmax.

    Args:
        role_dim: size of the predicate and argument vectors.
        dropout: before their projection, and before the biaffine.
        role_loss_per: the summed loss is divided by the number of `pair`s (the authors' code) or
            `word`s. With `batch` it stays a sum, as in the paper, and so do a parser's losses.
        label_smoothing: the share of a target that is spread over all labels.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        role_dim: int = 200,
        dropout: float = 0.1,
        label_smoothing: float = 0.1,
        role_loss_per: str = "pair",
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if self.predicate_finder is None:
            raise ConfigurationError("A dependency model needs a predicate_finder.")
        self._label_smoothing = label_smoothing
        self._role_loss_per = check_choice(
            "role_loss_per", role_loss_per, ("pair", "word", "batch")
        )
        self.role_projection = PairProjection(self.encoder.get_output_dim(), role_dim, dropout)
        self._role_biaffine = partial(RoleBiaffine, role_dim, len(self.labels), dropout=dropout)
        self.role_classifier = self._role_biaffine()
        self.sentence_metrics.insert(0, DependencyMetric())

    def build_role_scorer(self, batch: Batch, encoded: Encoded) -> RoleScorer:
        """Does the work that all predicates share, and returns what is left to do for some."""
        return self.biaffine_scorer(encoded)

    def biaffine_scorer(self, encoded: Encoded) -> RoleScorer:
        """The plain scorer of (predicate, word) pairs."""
        vectors = self.role_projection(encoded.states)
        return lambda some: self.role_classifier(*vectors, some).squeeze(2).log_softmax(-1)

    def find_arguments(self, batch: Batch, encoded: Encoded) -> list[list[Argument]]:
        scorer = self.build_role_scorer(batch, encoded)
        candidates = encoded.candidates
        if candidates is None:
            candidates = batch.mask[encoded.predicates.sentence]
        targets = None
        if batch.supervised:
            targets = self._targets(batch, encoded).masked_fill(~candidates, IGNORE)
        arguments, losses = [], []
        for some in encoded.predicate_parts(batch.mask.size(1)):
            log_scores, own = scorer(some), some.places
            if targets is not None:
                losses.append(
                    smoothed_losses(log_scores, targets[own], self._label_smoothing).sum()
                )
            if batch.decodes:
                arguments += self._decode(log_scores, candidates[own])
            if batch.believes:
                encoded.beliefs += self._beliefs(log_scores, candidates[own])
        if targets is not None:
            counted = batch.mask if self._role_loss_per == "word" else targets != IGNORE
            count = 1 if self._role_loss_per == "batch" else counted.sum().clamp(min=1)
            batch.losses["role"] = torch.stack(losses).sum() / count
        return arguments

    def _targets(self, batch: Batch, encoded: Encoded) -> Tensor:
        """(N, words) label ids."""
        width = batch.mask.size(1)
        rows = []
        for index, frame in zip(*to_lists(encoded.predicates.sentence), encoded.gold, strict=True):
            sentence = batch.sentences[index]
            row = [NULL_LABEL] * len(sentence.words) if sentence.labelled else []
            for (word, _), label in span_labels(frame).items() if frame else ():
                row[word] = self.label_ids.get(label, IGNORE)
            rows.append(row + [IGNORE] * (width - len(row)))
        return tensor_on(batch.mask.device, rows).view(-1, width)

    def _beliefs(self, log_scores: Tensor, mask: Tensor) -> list[list[Argument]]:
        shares = (log_scores.softmax(-1) * mask.unsqueeze(-1))[..., 1:]
        places = (shares >= LEAST_BELIEF).nonzero(as_tuple=True)
        beliefs: list[list[Argument]] = [[] for _ in range(len(mask))]
        for row, word, role, share in zip(*to_lists(*places, shares[places]), strict=True):
            beliefs[row].append(Argument(word, word + 1, self.labels[role + 1], share))
        return beliefs

    def _decode(self, log_scores: Tensor, mask: Tensor) -> list[list[Argument]]:
        scores, labels, mask = to_host(*log_scores.softmax(-1).max(-1), mask)
        chosen = (labels != NULL_LABEL) & mask
        arguments: list[list[Argument]] = [[] for _ in range(len(mask))]
        for (row, word), label, score in zip(
            chosen.nonzero().tolist(), labels[chosen].tolist(), scores[chosen].tolist(), strict=True
        ):
            arguments[row] += label_arguments(word, word + 1, self.labels[label], score)
        return arguments
