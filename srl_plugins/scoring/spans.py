"""The scores of the CoNLL-2005 scorer, `srl-eval.pl`."""

from collections import defaultdict
from dataclasses import dataclass, field

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.scoring.counts import Counts

WholeArgument = tuple[str, tuple[tuple[int, int], ...]]
"""A role, and the spans of its pieces."""


def whole_arguments(frame: Frame) -> set[WholeArgument]:
    """Joins each `C-X` to the latest `X` before it. Without one, it becomes an `X`."""
    arguments: list[tuple[str, list[tuple[int, int]]]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for piece in sorted(frame.arguments):
        role = piece.role.removeprefix("C-")
        if role == piece.role or role not in latest:
            latest[role] = []
            arguments.append((role, latest[role]))
        latest[role].append((piece.start, piece.end))
    return {(role, tuple(spans)) for role, spans in arguments}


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
        found = {frame.predicate: whole_arguments(frame) for frame in predicted.frames or ()}
        due = {frame.predicate: whole_arguments(frame) for frame in gold.frames or ()}
        for predicate in found.keys() | due.keys():
            own, expected = found.get(predicate, set()), due.get(predicate, set())
            for argument in own | expected:
                in_own, in_gold = int(argument in own), int(argument in expected)
                self.roles[argument[0]] += Counts(in_own * in_gold, in_own, in_gold)
        perfect = sum(found.get(predicate, set()) == due[predicate] for predicate in due)
        self.perfect_propositions += Counts(perfect, len(found), len(due))
