import pytest

from srl_plugins.scoring.arguments import scored_arguments
from srl_plugins.scoring.partial_spans import partial_span_scores
from tests.data import frame, sentence


@pytest.mark.parametrize(
    ("labelled", "expected"),
    [
        (True, [2 / 4, 2 / 3, (1 + 1) / 4, (1 + 1 / 4) / 3, 1 / 4, 1 / 3]),
        (False, [3 / 4, 1, (1 + 1 + 1) / 4, (1 + 1 / 4 + 1) / 3, 2 / 4, 2 / 3]),
    ],
)
def test_a_worked_case(labelled, expected):
    gold = frame(1, (0, "ARG0"), (2, 6, "ARG1"), (6, 8, "ARGM-TMP"))
    system = frame(1, (0, "ARG0"), (2, "ARG1"), (6, 8, "ARGM-LOC"), (8, "ARG2"))
    sides = (scored_arguments([sentence(9, side)], spans=True) for side in (system, gold))
    scores = partial_span_scores(*sides, labelled).values()
    assert [own[key] for own in scores for key in ("precision", "recall")] == expected
