"""One system's official score, and its parts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from srl_plugins.analysis.alignment import Aligned, align
from srl_plugins.corpus import Sentence
from srl_plugins.scoring.arguments import predicates_of
from srl_plugins.scoring.counts import Counts, counts_by
from srl_plugins.scoring.dependency import DependencyScores
from srl_plugins.scoring.distance import DEFAULT_BINS, DistanceScores
from srl_plugins.scoring.partial_spans import partial_span_scores
from srl_plugins.scoring.spans import SpanScores


def score(
    gold: Iterable[Sentence], system: Iterable[Sentence], bins: Sequence[int] = DEFAULT_BINS
) -> dict[str, Any]:
    """The score of `eval09.pl` or `srl-eval.pl`, by the format. docs/analysis.md has the keys."""
    pair = align(gold, system)
    return (_span_scores(pair) if pair.spans else _dependency_scores(pair)) | {
        "sentences": len(pair.gold),
        "arguments": Counts.of_sets(pair.found, pair.due).to_json(),
        "distances": distance_scores(pair, bins),
    }


def distance_scores(pair: Aligned, bins: Sequence[int]) -> dict[str, dict[str, float]]:
    scores = DistanceScores(bins, pair.spans)
    scores.add_arguments(pair.found, pair.due)
    return _by_name(scores.counts)


def _dependency_scores(pair: Aligned) -> dict[str, Any]:
    scores = DependencyScores()
    for predicted, gold in zip(pair.system, pair.gold, strict=True):
        scores.add(predicted, gold)
    roles = counts_by(attrgetter("role"), pair.found, pair.due)
    return scores.semantic.to_json() | {
        "kind": "dependency",
        "senses": scores.senses.to_json(),
        "unlabelled": scores.unlabelled.to_json(),
        "propositions": scores.propositions.to_json(),
        "exact_sentences": scores.exact_sentences.recall,
        "roles": _by_name(dict(sorted(roles.items()))),
    }


def _span_scores(pair: Aligned) -> dict[str, Any]:
    scores = SpanScores()
    scores.add_arguments(pair.found, pair.due, predicates_of(pair.system), predicates_of(pair.gold))
    excess, missed = (
        Counter(argument.place for argument in own - other)
        for own, other in ((pair.found, pair.due), (pair.due, pair.found))
    )
    mislabelled = Counts(correct=(excess & missed).total())
    numbered = (counts for role, counts in scores.roles.items() if role[-1].isdigit())
    return scores.arguments.to_json() | {
        "kind": "span",
        "numbered": sum(numbered, Counts()).to_json(),
        "unlabelled": (scores.arguments + mislabelled).to_json(),
        "propositions": scores.perfect_propositions.to_json(),
        "roles": _by_name(dict(sorted(scores.roles.items()))),
        "overlap": partial_span_scores(pair.found, pair.due),
        "unlabelled_overlap": partial_span_scores(pair.found, pair.due, labelled=False),
    }


def _by_name(counts: dict[str, Counts]) -> dict[str, dict[str, float]]:
    return {name: own.to_json() for name, own in counts.items()}
