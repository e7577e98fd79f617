"""The semantic scores of the CoNLL-2009 scorer, `eval09.pl`."""

from collections import Counter
from dataclasses import dataclass, field

from srl_plugins.corpus import Sentence
from srl_plugins.lexicon.rolesets import sense_key
from srl_plugins.scoring.counts import Counts


@dataclass
class DependencyScores:
    """Running counts. The scorer treats each predicate as a dependency labelled with its sense."""

    arguments: Counts = field(default_factory=Counts)
    senses: Counts = field(default_factory=Counts)
    unlabelled: Counts = field(default_factory=Counts)
    propositions: Counts = field(default_factory=Counts)
    exact_sentences: Counts = field(default_factory=Counts)

    @property
    def semantic(self) -> Counts:
        """The official labelled score: arguments and senses together."""
        return self.arguments + self.senses

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        self.arguments += Counts.of_sets(_arguments(predicted), _arguments(gold))
        self.senses += Counts.of_sets(_senses(predicted), _senses(gold))
        found, due = _attachments(predicted), _attachments(gold)
        self.unlabelled += Counts((found & due).total(), found.total(), due.total())
        self.propositions += Counts.of_sets(_propositions(predicted), _propositions(gold))
        self.exact_sentences += Counts(int(_propositions(predicted) == _propositions(gold)), 1, 1)


def _arguments(sentence: Sentence) -> set[tuple[int, int, str]]:
    return {(f.predicate, a.start, a.role) for f in sentence.frames or () for a in f.arguments}


def _senses(sentence: Sentence) -> set[tuple[int, str | None]]:
    return {(frame.predicate, sense_key(frame.roleset)) for frame in sentence.frames or ()}


def _attachments(sentence: Sentence) -> Counter[object]:
    pairs = [(predicate, word) for predicate, word, _ in _arguments(sentence)]
    return Counter([*sentence.predicates, *pairs])


def _propositions(sentence: Sentence) -> set[object]:
    return {
        (frame.predicate, sense_key(frame.roleset), frozenset(frame.arguments))
        for frame in sentence.frames or ()
    }
