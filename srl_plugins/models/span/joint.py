"""A span model that learns syntax beside its roles, and reads its own parse. In neither paper."""

from dataclasses import replace
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from srl_plugins.corpus import Argument
from srl_plugins.corpus.sentence import Syntax
from srl_plugins.models.base import Batch
from srl_plugins.models.span.baseline import SpanModel, SpanRoleScorer
from srl_plugins.models.span.targets import head_role_targets
from srl_plugins.models.srl import Encoded
from srl_plugins.modules.heads.biaffine_parser import BiaffineParser
from srl_plugins.modules.heads.constituents import ConstituentScorer
from srl_plugins.modules.heads.predicate_view import PredicateView
from srl_plugins.modules.heads.role_definitions import RoleDefinitions, Rolesets
from srl_plugins.modules.heads.span_layers import xavier_linear
from srl_plugins.modules.heads.span_scorer import Beam
from srl_plugins.modules.losses import smoothed_losses
from srl_plugins.structures.predicates import Predicates, position_flags
from srl_plugins.structures.spans import at_positions, span_heads
from srl_plugins.structures.transfers import fetch_later, to_host, to_lists
from srl_plugins.structures.tree_decoding import best_trees

_NEVER_HEADS = frozenset('.,;:!?()[]"-')


@Model.register("srl_span_joint")
class JointSpanModel(SpanModel):
    """The ready model's method: the span baseline, with syntax as side tasks and as a feature.

    Adds to the first layer of s_r(p, span) the `PredicateView` u[p] at the span's two ends.

    The view sees the hop patterns of the model's own parser. Three side tasks train on whichever
    sentences have their annotation: dependency trees (the reader's `gold_trees`), constituents (the
    parse column), and the role of each argument's head word, from u[p]. None is read in prediction.

    Args:
        role_definitions: s_r also sees what the frame files say of the roleset's numbered roles.
        head_words: each argument gets a `head`, by the parser, which must have learnt from trees.
            With a tagger, each predicted sentence also gets its `syntax`.
        parser: the keys of `BiaffineParser`.
        view: the keys of `PredicateView`.
        arc_weight, relation_weight, constituent_weight, head_role_weight: of the side tasks'
            losses.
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
        role_definitions: Optional[Lazy[RoleDefinitions]] = None,
        head_words: bool = False,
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
        self._head_words = head_words
        self.role_definitions = None
        if role_definitions:
            if (lexicon := self.roleset_chooser.lexicon) is None:
                raise ConfigurationError("role_definitions needs the chooser srl_frame_files.")
            self.role_definitions = role_definitions.construct(
                lexicon=lexicon, roles=self.labels[1:], dim=self.span_scorer.hidden_dim
            )

    def encoder_states(self, batch: Batch, embedded: Tensor, flags: Tensor | None) -> Tensor:
        return self.input_dropout(super().encoder_states(batch, embedded, flags))

    def build_role_scorer(self, batch: Batch, encoded: Encoded, beam: Beam) -> SpanRoleScorer:
        parse = self.parser(encoded.states, batch.mask)
        encoded.arcs = parse.head_probabilities()
        view = self.view(encoded.states, batch.mask, encoded.arcs)
        if batch.teaches and self.parser.relation_count > 1:
            trees = self.parser.trees(parse, best_trees(parse.arc_scores, batch.mask))
            pairs = zip(batch.predictions, trees, strict=True)
            batch.predictions = [replace(sentence, tree=tree) for sentence, tree in pairs]
        if self._head_words and batch.decodes:
            fetch_later(encoded.arcs)
            if self.tagger is not None and not batch.supervised:
                heads = parse.arc_scores.argmax(-1)
                relations = self.parser.best_relations(parse, heads)
                tags = self.tagger.scorer(encoded.states).argmax(-1)
                encoded.syntax = torch.stack([tags, heads, relations], dim=1)
                fetch_later(encoded.syntax)
        if batch.supervised:
            arc, relation = self.parser.losses(parse, [s.tree for s in batch.sentences])
            phrases = self.constituent_scorer.loss(encoded.states, batch.mask, batch.sentences)
            batch.losses |= {
                "arc": self._arc_weight * arc,
                "relation": self._relation_weight * relation,
                "constituent": self._constituent_weight * phrases,
                "head_role": arc.new_zeros(()),
            }

        def scores(predicates: Predicates) -> Tensor:
            view_vectors = view(predicates)
            if batch.supervised:
                self._learn_head_roles(batch, predicates, view_vectors)
            first, last = (
                project(at_positions(view_vectors, ends[predicates.sentence]))
                for project, ends in zip(
                    self.view_ends, (beam.spans.first, beam.spans.last), strict=True
                )
            )
            if (definitions := self.role_definitions) is None:
                return self.span_scorer.role_scores(encoded.states, beam, predicates, first + last)
            rolesets = _rolesets_of(encoded, predicates)
            of_pairs = first + last + definitions.frame_vectors(rolesets)
            hidden = self.span_scorer.pair_vectors(encoded.states, beam, predicates, of_pairs)
            return self.span_scorer.scores_of(hidden, beam, predicates) + definitions(
                hidden, rolesets
            )

        return scores

    def find_arguments(self, batch: Batch, encoded: Encoded) -> list[list[Argument]]:
        found = super().find_arguments(batch, encoded)
        if not (self._head_words and batch.decodes and encoded.arcs is not None):
            return found
        self._add_syntax(batch, encoded)
        rows = zip(*to_lists(encoded.predicates.sentence), found, strict=True)
        spans = [(row, a.start, a.end) for row, arguments in rows for a in arguments]
        marks = [
            [place for place, word in enumerate(sentence.words) if word in _NEVER_HEADS]
            for sentence in batch.sentences
        ]
        arcs, mask = to_host(encoded.arcs, batch.mask)
        table = torch.tensor(spans, dtype=torch.long).view(-1, 3)
        heads = iter(span_heads(arcs, table, ~position_flags(marks, mask)).tolist())
        return [
            [Argument(a.start, a.end, a.role, a.score, next(heads)) for a in arguments]
            for arguments in found
        ]

    def _add_syntax(self, batch: Batch, encoded: Encoded) -> None:
        if encoded.syntax is None or self.tagger is None:
            return
        tag_names, relation_names = self.tagger.names or [""], self.parser.relations
        for row, (tags, heads, relations) in enumerate(*to_lists(encoded.syntax)):
            length = len(batch.sentences[row].words)
            syntax = Syntax(
                [tag_names[tag] for tag in tags[:length]],
                heads[:length],
                [relation_names[relation] for relation in relations[:length]],
            )
            batch.predictions[row] = replace(batch.predictions[row], syntax=syntax)

    def _learn_head_roles(self, batch: Batch, predicates: Predicates, view_vectors: Tensor) -> None:
        targets = head_role_targets(batch.sentences, predicates, batch.mask, self.label_ids)
        loss = smoothed_losses(
            self.head_roles(view_vectors).float().log_softmax(-1), targets, 0
        ).sum()
        weighted = self._head_role_weight * self._scaled(loss, batch)
        batch.losses["head_role"] = batch.losses["head_role"] + weighted


def _rolesets_of(encoded: Encoded, predicates: Predicates) -> Rolesets:
    """`predicates` may be any of the batch's, since a subclass may choose them."""
    places = {pair: place for place, pair in enumerate(encoded.predicates.pairs())}
    chosen = [places[pair] for pair in predicates.pairs()]
    if encoded.roleset_rows is not None and chosen == list(range(len(places))[predicates.places]):
        return encoded.roleset_rows[predicates.places]
    return [encoded.rolesets[place].roleset for place in chosen]
