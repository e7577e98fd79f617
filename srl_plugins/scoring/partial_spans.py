"""Binary, Proportional and Exact F1 (Xia et al. 2020, figure 5).

A predicted argument s meets a gold one g of the same predicate and, if labelled, the same role.
Precision credits each s with its best g, and recall each g with its best s:

    binary         1 if they share a word
    proportional   |s & g| / |s| for precision, |s & g| / |g| for recall
    exact          1 if they have the same pieces
"""

from collections import defaultdict
from collections.abc import Set

from srl_plugins.scoring.arguments import ScoredArgument
from srl_plugins.scoring.counts import ratio

KINDS = ("binary", "proportional", "exact")


def partial_span_scores(
    found: Set[ScoredArgument], due: Set[ScoredArgument], labelled: bool = True
) -> dict[str, dict[str, float]]:
    precisions, recalls = _credits(found, due, labelled), _credits(due, found, labelled)
    return {
        kind: {"precision": p, "recall": r, "f1": ratio(2 * p * r, p + r)}
        for kind, p, r in zip(KINDS, precisions, recalls, strict=True)
    }


def _credits(own: Set[ScoredArgument], others: Set[ScoredArgument], labelled: bool) -> list[float]:
    unmatched = sorted(own - others)
    fields = 3 if labelled else 2
    rivals = defaultdict(list)
    for other in others if unmatched else ():
        rivals[other[:fields]].append(other)

    binary = proportional = exact = float(len(own) - len(unmatched))
    for argument in unmatched:
        words, candidates = argument.words, rivals[argument[:fields]]
        shared = max((len(words & other.words) for other in candidates), default=0)
        binary += shared > 0
        proportional += shared / len(words)
        exact += any(other.pieces == argument.pieces for other in candidates)
    return [ratio(credit, len(own)) for credit in (binary, proportional, exact)]
