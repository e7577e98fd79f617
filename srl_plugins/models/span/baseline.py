"""The span model of He et al. 2018, on which Xia et al. 2020 build."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import TokenEmbedder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from srl_plugins.corpus import Argument, Sentence
from srl_plugins.metrics.share import Share
from srl_plugins.metrics.spans import SpanMetric
from srl_plugins.models.base import Batch
from srl_plugins.models.span.decoding import ArgumentDecoder
from srl_plugins.models.span.targets import gold_pair_count, role_shares, role_targets, span_shares
from srl_plugins.models.srl import Encoded, SrlModel
from srl_plugins.models.teaching import LEAST_BELIEF
from srl_plugins.modules.heads.predicate_beam import PredicateBeam
from srl_plugins.modules.heads.role_prior import RolePrior
from srl_plugins.modules.heads.span_scorer import Beam, SpanScorer
from srl_plugins.modules.losses import IGNORE, smoothed_losses
from srl_plugins.modules.options import check_choice
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import LazyList, tensor_on

SpanRoleScorer = Callable[[Predicates], Tensor]
"""From N predicates to s_a + s_r for the spans of their beams, (N, K, roles)."""


@Model.register("srl_span_baseline")
class SpanModel(SrlModel):
    """Xia et al.'s baseline, which scores likely spans for each role of each predicate.

    s(p, a, role) = s_p(p) + s_a(a) + s_r(p, a, role), and s(p, a, null) = 0, over two beams.

    Subclasses add syntax to the encoder's input, through `build_syntax` and `syntax_features`.

    Args:
        contextual_embedders: more token embedders, whose output no syntax module sees.
        predicate_beam: finds the predicates in place of a `predicate_finder`, which must then be
            null. Without it s_p is 0.
        role_loss_per: the loss is summed over the `batch` (the paper) or averaged per `word`.
        span_loss_weight: of a loss on s_a alone, whether a span is an argument. Not in the paper.
        train_on_gold_spans: training adds the gold spans to the beam. Not in the paper.
        span_scorer: the keys of `SpanScorer`.
        unique_core_roles: no numbered role occurs twice in a frame.
        role_prior: the keys of `RolePrior`. Not in the paper.
        normalisation: how scores become probabilities: by a `softmax` (the authors' code), or as
            their plain `ratio` (the paper's equation 2). A ratio needs positive scores, so there
            the null label scores 1, and an s below 1 counts as exp(s - 1).
    """

    labels_spans = True
    _syntax_dim: Optional[int] = None

    def __init__(
        self,
        vocab: Vocabulary,
        contextual_embedders: Optional[dict[str, TokenEmbedder]] = None,
        span_scorer: Lazy[SpanScorer] = Lazy(SpanScorer),
        predicate_beam: Optional[Lazy[PredicateBeam]] = None,
        unique_core_roles: bool = False,
        role_loss_per: str = "batch",
        span_loss_weight: float = 0.0,
        train_on_gold_spans: bool = False,
        normalisation: str = "softmax",
        role_prior: Optional[Lazy[RolePrior]] = None,
        **kwargs: Any,
    ) -> None:
        self._contextual = contextual_embedders or {}
        self._normalisation = check_choice("normalisation", normalisation, ("softmax", "ratio"))
        super().__init__(vocab, **kwargs)
        if (predicate_beam is None) == (self.predicate_finder is None):
            raise ConfigurationError("Set one of predicate_finder and predicate_beam to null.")
        if predicate_beam and self.predicate_flags is not None:
            raise ConfigurationError("A predicate_beam needs predicate_flag_dim to be 0.")
        dim = self.encoder.get_output_dim()
        self.contextual_embedder = BasicTextFieldEmbedder(self._contextual)
        self.span_scorer = span_scorer.construct(input_dim=dim, roles=len(self.labels) - 1)
        self.predicate_beam = predicate_beam.construct(input_dim=dim) if predicate_beam else None
        self.role_prior = (
            role_prior.construct(roles=self.labels[1:], serialization_dir=self.serialization_dir)
            if role_prior
            else None
        )
        self.unique_core_roles = unique_core_roles
        self._decode = ArgumentDecoder(self.labels, unique_core_roles)
        self._role_loss_per = check_choice("role_loss_per", role_loss_per, ("batch", "word"))
        self._span_loss_weight, self._train_on_gold_spans = span_loss_weight, train_on_gold_spans
        self.sentence_metrics.insert(0, SpanMetric())
        self.beam_recall = Share("beam_recall")

    def build_syntax(self, input_dim: int) -> int:
        """Builds the syntax modules, and returns the total size of their outputs."""
        return 0

    def syntax_features(self, batch: Batch, words: Tensor) -> list[Tensor]:
        """The syntax modules' (batch, words, dim) outputs, from the dropped-out word vectors."""
        return []

    def get_embedded_dim(self) -> int:
        contextual = sum(embedder.get_output_dim() for embedder in self._contextual.values())
        return self.embedder.get_output_dim() + contextual

    def build_input_layers(self) -> int:
        self._syntax_dim = self.build_syntax(self.embedder.get_output_dim())
        return self.get_embedded_dim() + self._syntax_dim

    def _embed_words(self, batch: Batch) -> Tensor:
        return self.embedder({k: v for k, v in batch.tokens.items() if k not in self._contextual})

    def embed_batch(self, batch: Batch) -> Tensor:
        if not self._contextual:
            return self._embed_words(batch)
        contextual = self.contextual_embedder({key: batch.tokens[key] for key in self._contextual})
        return torch.cat([self._embed_words(batch), contextual], dim=-1)

    def encoder_input(self, batch: Batch, embedded: Tensor) -> Tensor:
        dropped = self.input_dropout(embedded)
        words = dropped[..., : self.embedder.get_output_dim()]
        features = self.syntax_features(batch, words)
        if self._syntax_dim not in (None, found := sum(own.size(-1) for own in features)):
            raise ConfigurationError(
                f"{type(self).__name__}.build_syntax announced {self._syntax_dim} features, but "
                f"syntax_features gave {found}. Override both, and call super() in both."
            )
        return torch.cat([dropped, *features], dim=-1)

    def encode_batch(self, batch: Batch) -> Encoded:
        if self.predicate_beam is None:
            return super().encode_batch(batch)
        states = self.encoder_states(batch, self._embedded(batch), flags=None)
        terms, found = self.predicate_beam(states, batch.mask)
        predicates = Predicates.from_flags(self._predicate_flags(batch, found)[0])
        terms = predicates.select(terms)
        return Encoded(states, predicates, torch.ones_like(terms), predicate_terms=terms)

    def _takes_given_predicates(self, batch: Batch) -> bool:
        learns_beam = self.predicate_beam is not None and not batch.decodes
        return super()._takes_given_predicates(batch) and not learns_beam

    def _finish(self, batch: Batch) -> None:
        if self.predicate_beam is not None and batch.decodes:
            takes_given = self._takes_given_predicates(batch)
            for row, sentence in enumerate(batch.sentences):
                if sentence.frames is None or not takes_given:
                    batch.predictions[row] = _frames_with_arguments(batch.predictions[row])
            if batch.supervised and not takes_given:
                self.predicate_metric(batch.predictions, batch.sentences)

    def build_role_scorer(self, batch: Batch, encoded: Encoded, beam: Beam) -> SpanRoleScorer:
        """Does the work that all predicates share, and returns what is left to do for some."""
        return partial(self.span_scorer.role_scores, encoded.states, beam)

    def find_arguments(self, batch: Batch, encoded: Encoded) -> list[list[Argument]]:
        beam = self._beam(batch, encoded.states)
        scorer = self.build_role_scorer(batch, encoded, beam)
        if batch.supervised:
            targets, kept = role_targets(batch.sentences, encoded, beam.spans, self.label_ids)
            self.beam_recall(kept, gold_pair_count(batch.sentences))
            taught = any(frame and frame.beliefs for frame in encoded.gold)
            shares = role_shares(encoded, beam.spans, self.label_ids) if taught else None
        arguments, losses = [], []
        for some in encoded.predicate_parts(beam.scores.size(1)):
            scores, own = scorer(some), some.places
            if encoded.predicate_terms is not None:
                scores = scores + encoded.predicate_terms[own].view(-1, 1, 1)
            if self._normalisation == "ratio":  # a softmax of logarithms is a ratio
                scores = scores.clamp(min=1).log() + (scores - 1).clamp(max=0)
            scores = pad(scores, (1, 0))
            if batch.supervised and shares is not None:
                counted = (targets[own] != IGNORE).unsqueeze(-1)
                losses.append(-(scores.log_softmax(-1) * shares[own] * counted).sum())
            elif batch.supervised:
                losses.append(smoothed_losses(scores.log_softmax(-1), targets[own], 0).sum())
            if batch.decodes and self.role_prior is not None:
                rolesets = [encoded.rolesets[place].roleset for place in range(own.start, own.stop)]
                scores = scores + pad(self.role_prior(rolesets), (1, 0))
            if batch.decodes:
                arguments += self._arguments_of(scores, beam, encoded, some)
            if batch.believes:
                encoded.beliefs += self._decode.beliefs(scores, beam.spans, some, LEAST_BELIEF)
        if batch.supervised:
            batch.losses["role"] = self._scaled(torch.stack(losses).sum(), batch)
        return arguments

    def _arguments_of(
        self, scores: Tensor, beam: Beam, encoded: Encoded, some: Predicates
    ) -> list[list[Argument]]:
        if not self.roleset_chooser.finds_companions:
            return self._decode(scores, beam.spans, some)
        places = range(some.places.start, some.places.stop)
        verb_words = LazyList(lambda: list(map(encoded.verb_words, places)))
        return self._decode(scores, beam.spans, some, verb_words=verb_words)

    def _beam(self, batch: Batch, states: Tensor) -> Beam:
        spans, scores = self.span_scorer.candidates(states, batch.mask)
        forced = None
        if batch.supervised and (self._span_loss_weight or self._train_on_gold_spans):
            shares = span_shares(batch.sentences, spans)
            gold = shares > 0
            whole = [[s.labelled and not s.partial] for s in batch.sentences]
            counted = spans.mask & tensor_on(gold.device, whole, torch.bool)
            loss = binary_cross_entropy_with_logits(scores, shares, counted, reduction="sum")
            batch.losses["span"] = self._span_loss_weight * self._scaled(loss, batch)
            if self._train_on_gold_spans and not batch.decodes:
                forced = gold
        return self.span_scorer.beam(states, batch.mask, spans, scores, forced)

    def _scaled(self, summed_loss: Tensor, batch: Batch) -> Tensor:
        return summed_loss / batch.mask.sum() if self._role_loss_per == "word" else summed_loss

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return super().get_metrics(reset) | self.beam_recall.get_metric(reset)


def _frames_with_arguments(sentence: Sentence) -> Sentence:
    """A word of the predicate beam is a predicate as surely as it has an argument."""
    frames = tuple(
        replace(frame, score=max(argument.score for argument in frame.arguments))
        for frame in sentence.frames or ()
        if frame.arguments
    )
    return replace(sentence, frames=frames)
