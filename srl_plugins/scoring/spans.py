"""The scores of the CoNLL-2005 scorer, `srl-eval.pl`."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from operator import attrgetter

from srl_plugins.corpus import Sentence
from srl_plugins.scoring.arguments import ScoredArgument, predicates_of, scored_arguments
from srl_plugins.scoring.counts import Counts, counts_by


@dataclass
class SpanScores:
    """Running counts. Predicates are paired by position.

    The arguments of a spurious predicate count as excess. The official scorer ignores them, and so
    has to be run twice to score a system that finds its own predicates.
    """

    roles: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    perfect_propositions: Counts = field(default_factory=Counts)

    @property
    def arguments(self) -> Counts:
        return sum(self.roles.values(), Counts())

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        found, due = (scored_arguments([sentence], spans=True) for sentence in (predicted, gold))
        self.add_arguments(found, due, predicates_of([predicted]), predicates_of([gold]))

    def add_arguments(
        self,
        found: Set[ScoredArgument],
        due: Set[ScoredArgument],
        found_predicates: Set[tuple[int, int]],
        due_predicates: Set[tuple[int, int]],
    ) -> None:
        for role, counts in counts_by(attrgetter("role"), found, due).items():
            self.roles[role] += counts
        perfect = due_predicates - {argument[:2] for argument in found ^ due}
        self.perfect_propositions += Counts(
            len(perfect), len(found_predicates), len(due_predicates)
        )
