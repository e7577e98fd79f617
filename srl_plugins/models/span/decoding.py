"""From the scores of (predicate, span) pairs to arguments."""

from collections.abc import Sequence

import torch
from torch import Tensor

from srl_plugins.corpus import Argument
from srl_plugins.corpus.roles import CORE_ROLES
from srl_plugins.corpus.sentence import label_arguments
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.span_decoding import Candidate, best_spans
from srl_plugins.structures.spans import Spans
from srl_plugins.structures.transfers import constant, to_lists, true_places


class ArgumentDecoder:
    """Chooses each predicate's non-overlapping spans of greatest total score.

    A span has its best role. With `unique_core_roles` no core role repeats, and a span whose best
    role is core may take any role that scores above the null label.
    """

    def __init__(self, labels: Sequence[str], unique_core_roles: bool) -> None:
        self._labels = labels
        core = CORE_ROLES if unique_core_roles else ()
        self._bits = [
            sum(1 << bit for bit, role in enumerate(core) if role in label.split("|"))
            for label in labels
        ]

    def __call__(
        self,
        scores: Tensor,
        beam: Spans,
        predicates: Predicates,
        verb_words: Sequence[Sequence[int]] = (),
    ) -> list[list[Argument]]:
        """scores: (N, K, labels), where the null label comes first and scores 0.

        No argument holds its predicate, or one of that predicate's `verb_words`.
        """
        rows = predicates.sentence
        spans = Spans(beam.first[rows], beam.last[rows], beam.mask[rows])
        allowed = spans.mask & ~spans.covers(predicates.position.view(-1, 1, 1)).squeeze(-1)
        best = scores.argmax(-1, keepdim=True)
        is_core = constant(best.device, tuple(self._bits), torch.bool)
        is_best = best == torch.arange(len(self._labels), device=best.device)
        options = (scores > 0) & allowed.unsqueeze(-1) & (is_best | is_core[best])

        row, place, label = true_places(options, *to_lists(options.sum()))
        columns = (
            *(row, spans.first[row, place], spans.last[row, place], label),
            *(
                scores[row, place, label],
                scores[row, place].softmax(-1).gather(1, label.unsqueeze(1)).squeeze(1),
            ),
        )
        candidates: list[list[Candidate]] = [[] for _ in range(len(predicates))]
        rows_of_options, particles = zip(*to_lists(*columns), strict=True), list(verb_words)
        for index, first, last, role, weight, probability in rows_of_options:
            if particles and any(first <= word <= last for word in particles[index]):
                continue
            candidate = Candidate(first, last + 1, weight, self._bits[role], role, probability)
            candidates[index].append(candidate)
        return [self._arguments(best_spans(own)) for own in candidates]

    def beliefs(
        self, scores: Tensor, beam: Spans, predicates: Predicates, least: float
    ) -> list[list[Argument]]:
        """Each predicate's (span, label) pairs of that probability or more."""
        shares, rows = scores.softmax(-1)[..., 1:], predicates.sentence
        row, place, role = ((shares >= least) & beam.mask[rows].unsqueeze(-1)).nonzero(
            as_tuple=True
        )
        ends = beam.first[rows[row], place], beam.last[rows[row], place] + 1
        columns = row, *ends, role + 1, shares[row, place, role]
        found: list[list[Argument]] = [[] for _ in range(len(predicates))]
        for index, start, end, label, share in zip(*to_lists(*columns), strict=True):
            found[index].append(Argument(start, end, self._labels[label], share))
        return found

    def _arguments(self, chosen: Sequence[Candidate]) -> list[Argument]:
        return [
            argument
            for c in chosen
            for argument in label_arguments(c.start, c.end, self._labels[c.label], c.probability)
        ]
