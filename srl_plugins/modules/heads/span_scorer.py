"""Scoring spans as arguments, and (predicate, span) pairs for each role."""

from dataclasses import dataclass

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from srl_plugins.modules.heads.span_layers import (
    SpanProjection,
    SpanVectors,
    scorer_top,
    xavier_linear,
)
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.spans import Spans, beam_sizes, top_items
from srl_plugins.structures.transfers import constant

_DISTANCE_BOUNDS = (1, 2, 3, 4, 5, 8, 12, 16, 32)
# So few spans are scored sooner at once than a width at a time.
_FEW_SPANS = 1024


@dataclass(frozen=True)
class Beam:
    """The K kept spans, their s_a (batch, K), and their part of the role scorer (batch, K, dim)."""

    spans: Spans
    scores: Tensor
    vectors: Tensor


class SpanScorer(nn.Module, FromParams):
    """Scores spans as arguments, and then for each role of each predicate.

    s_a(span), which prunes the candidates, and s_r(predicate, span) for each real role.

    The first layer of s_r is a span part plus a predicate part, so no pair vector is built.

    Args:
        spans_per_word: the beam's size.
        attention: a span's vector includes an attention-weighted sum of its words.
        pair_product: s_r also sees a product of span and predicate vectors. Not in the paper.
        pair_distances: s_r also sees how far each end is from the predicate. Not in the paper.
        any_width: wider spans are candidates too, and share the greatest width's embedding.
        max_width: of a candidate, in words.
        width_dim: the size of a width's embedding.
        hidden_dim, layers: of both scoring networks.
        dropout: after each of their layers.
        output_bias: the last map has one, as in the authors' code. The paper's equation 1 has none.
    """

    def __init__(
        self,
        input_dim: int,
        roles: int,
        max_width: int = 30,
        spans_per_word: float = 0.8,
        width_dim: int = 20,
        attention: bool = True,
        hidden_dim: int = 150,
        layers: int = 2,
        dropout: float = 0.2,
        pair_product: bool = False,
        pair_distances: bool = False,
        any_width: bool = False,
        output_bias: bool = True,
    ) -> None:
        super().__init__()
        if min(max_width, layers) < 1 or spans_per_word <= 0:
            raise ConfigurationError("max_width, layers and spans_per_word must be positive.")
        self._max_width, self._spans_per_word = max_width, spans_per_word
        self._any_width = any_width
        self._pair_product, self.hidden_dim = pair_product, hidden_dim
        pair_dim = hidden_dim * (2 if pair_product else 1)
        self.vectors = SpanVectors(input_dim, max_width, width_dim, attention, dropout)
        self.argument_input = SpanProjection(input_dim, width_dim, attention, hidden_dim)
        self.argument_top = scorer_top(hidden_dim, 1, layers, dropout, output_bias)
        self.role_span_input = SpanProjection(input_dim, width_dim, attention, pair_dim)
        self.role_predicate_input = xavier_linear(input_dim, pair_dim, bias=False)
        self.role_top = scorer_top(hidden_dim, roles, layers, dropout, output_bias)
        self.distances = EndDistances(hidden_dim) if pair_distances else None

    def candidates(self, states: Tensor, mask: Tensor) -> tuple[Spans, Tensor]:
        """Every span up to the greatest width, and its s_a (batch, S) in float32."""
        width = mask.size(1) if self._any_width else self._max_width
        spans = Spans.up_to_width(width, mask)
        is_small = mask.is_cpu and spans.mask.numel() <= _FEW_SPANS
        if self.training or self.vectors.attention is not None or is_small:
            hidden = self.argument_input(states, spans, *self.vectors(states, spans))
            return spans, self.argument_top(hidden).squeeze(-1).float()
        rows = torch.arange(width, device=mask.device).clamp(max=self._max_width - 1)
        by_width = self.argument_input.by_width(states, self.vectors.widths(rows))
        scores = pad_sequence([self.argument_top(hidden).squeeze(-1).T for hidden in by_width])
        return spans, scores[spans.first[0], (spans.last - spans.first)[0]].T.float()

    def beam(
        self, states: Tensor, mask: Tensor, spans: Spans, scores: Tensor, forced: Tensor | None
    ) -> Beam:
        """The best of the `candidates`. Those that `forced` marks, (batch, S), are always kept."""
        sizes, ranking = beam_sizes(mask, self._spans_per_word), scores.detach()
        if forced is not None:
            sizes = torch.maximum(sizes, forced.sum(1))
            ranking = ranking.masked_fill(forced, torch.inf)
        indices, kept_mask = top_items(ranking, spans.mask, sizes)
        kept = spans.take(indices, kept_mask)
        vectors = self.role_span_input(states, kept, *self.vectors(states, kept))
        return Beam(kept, scores.gather(1, indices), vectors)

    def role_scores(
        self, states: Tensor, beam: Beam, predicates: Predicates, of_pairs: Tensor | None = None
    ) -> Tensor:
        """s_a + s_r: (N, K, roles), in float32. `of_pairs` is added to s_r's first layer."""
        return self.scores_of(
            self.pair_vectors(states, beam, predicates, of_pairs), beam, predicates
        )

    def scores_of(self, pairs: Tensor, beam: Beam, predicates: Predicates) -> Tensor:
        """The rest of `role_scores`, after `pair_vectors`."""
        return self.role_top(pairs).float() + beam.scores[predicates.sentence].unsqueeze(-1)

    def pair_vectors(
        self, states: Tensor, beam: Beam, predicates: Predicates, of_pairs: Tensor | None = None
    ) -> Tensor:
        """s_r's first layer, before its activation: (N, K, hidden_dim)."""
        rows = predicates.sentence
        of_span = beam.vectors.index_select(0, rows)
        of_predicate = self.role_predicate_input(predicates.select(states)).unsqueeze(1)
        if self._pair_product:
            (span, span_factor), (word, word_factor) = (
                of_span.chunk(2, -1),
                of_predicate.chunk(2, -1),
            )
            hidden = span + word + span_factor * word_factor
        else:
            hidden = of_span + of_predicate
        if of_pairs is not None:
            hidden = hidden + of_pairs
        if self.distances is not None:
            ends = torch.stack([beam.spans.first[rows], beam.spans.last[rows]], dim=-1)
            hidden = hidden + self.distances(ends - predicates.position.view(-1, 1, 1))
        return hidden


class EndDistances(nn.Module):
    """The summed embeddings of the signed, bucketed distances of a span's two ends."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self._buckets = 2 * len(_DISTANCE_BOUNDS) + 1
        self.embeddings = xavier_linear(2 * self._buckets, dim, bias=False)

    def forward(self, distances: Tensor) -> Tensor:
        """(..., 2) -> (..., dim)"""
        bounds = constant(distances.device, _DISTANCE_BOUNDS, distances.dtype)
        sizes = torch.bucketize(distances.abs(), bounds, right=True)
        buckets = distances.sign() * sizes + len(_DISTANCE_BOUNDS)
        return self.embeddings(nn.functional.one_hot(buckets, self._buckets).flatten(-2).float())
