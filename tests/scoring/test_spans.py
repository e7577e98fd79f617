import random

import pytest

from srl_plugins.corpus import read_corpus, write_corpus
from srl_plugins.corpus.roles import short_role
from srl_plugins.scoring.counts import Counts
from srl_plugins.scoring.spans import SpanScores
from tests.data import frame, random_span_frame, sentence, shared
from tests.runs import srl_eval


def scored(system, gold):
    scores = SpanScores()
    for predicted, expected in zip(system, gold, strict=True):
        scores.add(predicted, expected)
    return scores


def correct_excess_missed(counts):
    return counts.correct, counts.predicted - counts.correct, counts.gold - counts.correct


@pytest.mark.parametrize(
    ("system", "counts", "percentages"),
    [
        (1, (7956, 833, 1540), [90.52, 83.78, 87.02, 74.12]),
        (2, (7983, 817, 1513), [90.72, 84.07, 87.26, 74.10]),
    ],
)
def test_the_figures_of_srl_eval(system, counts, percentages):
    scores = scored(
        read_corpus(shared(f"cases/scoring/en_ewt-dev.system{system}.props.gz")),
        read_corpus(shared("data/en/srl-span/en_ewt-dev.props.gz")),
    )
    total = scores.arguments
    assert correct_excess_missed(total) == counts
    found = total.precision, total.recall, total.f1, scores.perfect_propositions.recall
    assert [round(100 * value, 2) for value in found] == percentages


@pytest.mark.parametrize("seed", range(3))
def test_random_propositions_score_as_in_srl_eval(seed, tmp_path):
    generator = random.Random(seed)
    gold, system = [], []
    for _ in range(300):
        length = generator.randint(1, 7)
        predicates = sorted(generator.sample(range(length), min(length, generator.randint(0, 2))))
        for side in gold, system:
            side.append(
                sentence(length, *(random_span_frame(generator, length, p) for p in predicates))
            )
    write_corpus(tmp_path / "gold", gold, "props")
    write_corpus(tmp_path / "system", system, "props")
    scores = scored(system, gold)
    ours = {"Overall": scores.arguments} | {short_role(r): c for r, c in scores.roles.items()}
    assert scores.arguments.correct > 20
    assert {name: correct_excess_missed(counts) for name, counts in ours.items()} == srl_eval(
        tmp_path / "gold", tmp_path / "system"
    )


def test_an_argument_without_its_continuation_is_wrong():
    gold = sentence(7, frame(3, (0, "ARG1"), (2, "ARG0"), (5, 7, "C-ARG1")))
    system = sentence(7, frame(3, (0, "ARG1"), (2, "ARG0")))
    assert correct_excess_missed(scored([system], [gold]).arguments) == (1, 1, 1)


def test_a_spurious_predicate_lowers_precision():
    right = frame(1, (0, "ARG0"))
    scores = scored([sentence(4, right, frame(2, (3, "ARG1")))], [sentence(4, right)])
    assert scores.arguments == Counts(1, 2, 1)
