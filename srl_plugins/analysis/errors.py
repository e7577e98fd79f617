"""What kinds of errors a system makes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from srl_plugins.analysis.alignment import align
from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.scoring.arguments import Pieces, scored_arguments
from srl_plugins.scoring.counts import Counts, ratio
from srl_plugins.scoring.oracle import CORRECTIONS, corrected

NO_ROLE = "(none)"


def oracle_corrections(gold: Iterable[Sentence], system: Iterable[Sentence]) -> dict[str, Any]:
    """The official F1 after each correction in turn, and the share of 1 - F1 that it removes."""
    pair = align(gold, system)
    if not pair.spans:
        raise CorpusError("The oracle corrections are for spans; these files hold head words.")
    sentences = pair.system
    original = previous = Counts.of_sets(pair.found, pair.due).f1
    steps = {"original": {"f1": original, "error_reduction": 0.0}}
    for name in CORRECTIONS:
        sentences = [corrected(*both, name) for both in zip(sentences, pair.gold, strict=True)]
        f1 = Counts.of_sets(scored_arguments(sentences, spans=True), pair.due).f1
        steps[name] = {"f1": f1, "error_reduction": ratio(f1 - previous, 1 - original)}
        previous = f1
    return steps


def role_confusion(gold: Iterable[Sentence], system: Iterable[Sentence]) -> dict[str, Any]:
    """`[gold role][predicted role]` counts, over arguments of one predicate with the same words.

    An argument without such a partner has NO_ROLE on the other side. Frequent roles come first.
    """
    pair = align(gold, system)
    cells = Counter((argument.role, argument.role) for argument in pair.found & pair.due)
    wrong: dict[tuple[int, int, Pieces], tuple[list[str], ...]] = defaultdict(lambda: ([], []))
    for argument in sorted(pair.found ^ pair.due):
        wrong[argument.place][argument in pair.found].append(argument.role)
    for due, found in wrong.values():
        cells.update(zip_longest(due, found, fillvalue=NO_ROLE))
    rows: dict[str, dict[str, int]] = defaultdict(dict)
    for (gold_role, predicted_role), count in sorted(cells.items()):
        rows[gold_role][predicted_role] = count
    return dict(sorted(rows.items(), key=lambda row: (row[0] == NO_ROLE, -sum(row[1].values()))))
