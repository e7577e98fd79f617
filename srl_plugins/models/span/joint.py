"""A span model that learns syntax beside its roles, and reads its own parse. In neither paper."""

from typing import Any

from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from srl_plugins.models.base import Batch
from srl_plugins.models.span.baseline import SpanModel, SpanRoleScorer
from srl_plugins.models.span.targets import head_role_targets
from srl_plugins.models.srl import Encoded
from srl_plugins.modules.constituents import ConstituentScorer
from srl_plugins.modules.losses import smoothed_losses
from srl_plugins.modules.parser import BiaffineParser
from srl_plugins.modules.predicate_view import PredicateView
from srl_plugins.modules.span_layers import xavier_linear
from srl_plugins.modules.span_scorer import Beam
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.spans import at_positions


@Model.register("srl_span_joint")
class JointSpanModel(SpanModel):
    """Adds to the first layer of s_r(p, span) the `PredicateView` u[p] at the span's two ends.

    The view sees the hop patterns of the model's own parser. Three side tasks train on whichever
    sentences have their annotation: dependency trees (the reader's `gold_trees`), constituents (the
    parse column), and the role of each argument's head word, from u[p]. None is read in prediction.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        parser: Lazy[BiaffineParser] = Lazy(BiaffineParser),
        view: Lazy[PredicateView] = Lazy(PredicateView),
        arc_weight: float = 0.5,
        relation_weight: float = 0.3,
        constituent_weight: float = 0.3,
        head_role_weight: float = 0.5,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        dim = self.encoder.get_output_dim()
        self.parser = parser.construct(vocab=vocab, input_dim=dim)
        self.constituent_scorer = ConstituentScorer(vocab, dim)
        self.view = view.construct(input_dim=dim)
        self.view_ends = nn.ModuleList(
            xavier_linear(self.view.get_output_dim(), self.span_scorer.hidden_dim, bias=False)
            for _ in ("first", "last")
        )
        self.head_roles = xavier_linear(self.view.get_output_dim(), len(self.labels))
        self._arc_weight, self._relation_weight = arc_weight, relation_weight
        self._constituent_weight, self._head_role_weight = constituent_weight, head_role_weight

    def _states(self, batch: Batch, embedded: Tensor, flags: Tensor | None) -> Tensor:
        return self.input_dropout(super()._states(batch, embedded, flags))

    def _role_scorer(self, batch: Batch, encoded: Encoded, beam: Beam) -> SpanRoleScorer:
        parse = self.parser(encoded.states, batch.mask)
        view = self.view(encoded.states, batch.mask, parse.head_probabilities())
        if batch.supervised:
            arc, relation = self.parser.losses(parse, [s.tree for s in batch.sentences])
            phrases = self.constituent_scorer.loss(encoded.states, batch.mask, batch.sentences)
            batch.losses |= {
                "arc": self._arc_weight * arc,
                "relation": self._relation_weight * relation,
                "constituent": self._constituent_weight * phrases,
                "head_role": arc.new_zeros(()),
            }

        def scores(some: Predicates) -> Tensor:
            seen = view(some)
            if batch.supervised:
                self._learn_head_roles(batch, some, seen)
            first, last = (
                project(at_positions(seen, ends[some.sentence]))
                for project, ends in zip(
                    self.view_ends, (beam.spans.first, beam.spans.last), strict=True
                )
            )
            return self.span_scorer.role_scores(encoded.states, beam, some, first + last)

        return scores

    def _learn_head_roles(self, batch: Batch, some: Predicates, seen: Tensor) -> None:
        targets = head_role_targets(batch.sentences, some, batch.mask, self.label_ids)
        loss = smoothed_losses(self.head_roles(seen).float().log_softmax(-1), targets, 0).sum()
        weighted = self._head_role_weight * self._scaled(loss, batch)
        batch.losses["head_role"] = batch.losses["head_role"] + weighted
