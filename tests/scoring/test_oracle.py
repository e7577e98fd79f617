"""The predicate is word 9 throughout."""

import pytest

from srl_plugins.scoring.oracle import corrected
from tests.data import frame, sentence

A0, A1, TMP = "ARG0", "ARG1", "ARGM-TMP"


@pytest.mark.parametrize(
    ("correction", "found", "gold", "expected"),
    [
        # The first has a gold span's ends; the second has not.
        (
            "fix_labels",
            [(0, 2, A1), (3, 5, A1)],
            [(0, 2, A0), (3, 6, A0)],
            [(0, 2, A0), (3, 5, A1)],
        ),
        ("move_argument", [(0, 1, A0)], [(3, 5, A0)], [(3, 5, A0)]),
        # Not core; touching its gold span; not unique; its place is taken.
        ("move_argument", [(0, 1, TMP)], [(3, 5, TMP)], None),
        ("move_argument", [(0, 4, A0)], [(3, 5, A0)], None),
        ("move_argument", [(0, 1, A0), (1, 2, A0)], [(3, 5, A0)], None),
        ("move_argument", [(0, 1, A0), (4, 6, A1)], [(3, 5, A0)], None),
        # A gap of one word, and of two.
        ("merge_spans", [(0, 2, A0), (3, 5, TMP)], [(0, 5, A1)], [(0, 5, A1)]),
        ("merge_spans", [(0, 1, A0), (3, 5, TMP)], [(0, 5, A1)], None),
        ("split_spans", [(0, 5, A1)], [(0, 2, A0), (3, 5, TMP)], [(0, 2, A0), (3, 5, TMP)]),
        ("split_spans", [(0, 5, A1)], [(0, 1, A0), (3, 5, TMP)], None),
        # The same label; another label; the mended span would overlap a neighbour.
        ("fix_boundary", [(0, 2, A0)], [(1, 4, A0)], [(1, 4, A0)]),
        ("fix_boundary", [(0, 2, A1)], [(1, 4, A0)], None),
        ("fix_boundary", [(0, 2, A0), (3, 5, TMP)], [(1, 4, A0)], None),
        # Only what overlaps nothing on the other side.
        ("drop_argument", [(0, 2, A0), (5, 6, TMP)], [(1, 4, A1)], [(0, 2, A0)]),
        ("add_argument", [(0, 2, A0)], [(1, 4, A1), (5, 6, TMP)], [(0, 2, A0), (5, 6, TMP)]),
    ],
)
def test_a_correction(correction, found, gold, expected):
    result = corrected(sentence(10, frame(9, *found)), sentence(10, frame(9, *gold)), correction)
    assert result.frames == (frame(9, *(expected or found)),)
