import pytest

from srl_plugins.scoring.counts import Counts
from srl_plugins.scoring.distance import DistanceScores
from tests.data import frame, sentence


def test_each_argument_falls_in_the_bin_of_its_distance():
    scores = DistanceScores()
    gold = sentence(12, frame(0, (0, "A"), (2, "B"), (3, "C"), (9, "D")))
    scores.add(sentence(12, frame(0, (2, "B"), (8, "C"), (9, "D"))), gold)
    assert scores.counts == {
        "0-2": Counts(1, 1, 2),
        "3-5": Counts(0, 0, 1),
        "6-8": Counts(0, 1, 0),
        "9+": Counts(1, 1, 1),
    }


def test_a_span_is_as_far_as_its_nearest_word():
    scores = DistanceScores([0, 2], spans=True)
    gold = sentence(12, frame(6, (0, 2, "ARG1"), (7, 9, "C-ARG1"), (2, 5, "ARG0")))
    scores.add(gold, gold)
    assert scores.counts == {"0-1": Counts(1, 1, 1), "2+": Counts(1, 1, 1)}


@pytest.mark.parametrize("bins", [[], [1, 3], [0, 3, 3]])
def test_bins_rise_from_zero(bins):
    with pytest.raises(ValueError, match="from 0 up"):
        DistanceScores(bins)
