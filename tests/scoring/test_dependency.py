import pytest

from srl_plugins.corpus import read_corpus
from srl_plugins.scoring.counts import Counts
from srl_plugins.scoring.dependency import DependencyScores
from tests.data import frame, sentence, shared


def scored(system, gold):
    scores = DependencyScores()
    for predicted, expected in zip(system, gold, strict=True):
        scores.add(predicted, expected)
    return scores


@pytest.mark.parametrize(
    ("system", "arguments", "senses", "percentages"),
    [
        (1, Counts(8155, 10231, 9662), 4501, [83.22, 86.45, 84.81, 92.82, 51.74, 43.67]),
        (2, Counts(8182, 10236, 9662), 4487, [83.28, 86.54, 84.88, 92.77, 50.81, 41.95]),
    ],
)
def test_the_figures_of_eval09(system, arguments, senses, percentages):
    scores = scored(
        read_corpus(shared(f"cases/scoring/en_ewt-dev.system{system}.conll09.gz")),
        read_corpus(shared("data/en/srl-dep/en_ewt-dev.conll09.gz")),
    )
    assert (scores.arguments, scores.senses) == (arguments, Counts(senses, 4977, 4977))
    others = scores.semantic, scores.unlabelled, scores.propositions, scores.exact_sentences
    found = [scores.semantic.precision, scores.semantic.recall, *(counts.f1 for counts in others)]
    assert [round(100 * value, 2) for value in found] == percentages


@pytest.mark.parametrize(
    ("found", "due", "correct"),
    [
        ("sell.01", "buy.1", 1),
        ("sell.01", "sell.02", 0),
        ("v-w1f1", "v-w2f1", 0),
        ("a.b", "c.b", 1),
    ],
)
def test_only_the_sense_of_a_roleset_counts(found, due, correct):
    scores = scored([sentence(1, frame(0, roleset=found))], [sentence(1, frame(0, roleset=due))])
    assert scores.senses == Counts(correct, 1, 1)


def test_each_role_of_a_cell_counts():
    gold = sentence(2, frame(0, (1, "ACT"), (1, "PAT")))
    assert scored([sentence(2, frame(0, (1, "ACT")))], [gold]).arguments == Counts(1, 1, 2)
