import torch
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins.structures.paths import UNREACHED, find_paths, k_order_candidates
from srl_plugins.structures.predicates import Predicates
from tests.data import ancestors, head_lists, walk


def padded(heads):
    """Heads, mask and predicates of a batch in which every word is a predicate."""
    mask = torch.tensor([[True] * len(heads) + [False] * 2])
    return torch.tensor([[*heads, 0, 0]]), mask, Predicates.from_flags(mask)


@given(head_lists(), st.integers(0, 5), st.integers(0, 4))
def test_paths_equal_a_walk(heads, max_up, max_down):
    paths = find_paths(*padded(heads), max_up, max_down)
    assert (paths.up[:, len(heads) :] == UNREACHED).all()
    for predicate in range(len(heads)):
        for word in range(len(heads)):
            found = [int(part[predicate, word]) for part in (paths.up, paths.down, paths.previous)]
            rising, falling = walk(heads, predicate, word) or ([], [])
            if 0 < len(rising) <= max_up + 1 and len(falling) <= max_down:
                previous = [predicate, *rising, *falling][-2]
                assert found == [len(rising) - 1, len(falling), previous]
            else:
                assert found == [UNREACHED] * 3


def test_a_cycle_is_walked_once():
    paths = find_paths(*padded([1, 2, 0, 2]), 9, 9)
    assert paths.up[0, :4].tolist() == [0, 1, 2, 2]
    assert paths.down[0, :4].tolist() == [0, 0, 0, 1]


@given(head_lists(), st.integers(0, 4))
def test_the_k_order_rule_equals_a_walk(heads, order):
    kept = k_order_candidates(*padded(heads), order).tolist()
    for predicate in range(len(heads)):
        line = {*ancestors(heads, predicate), "virtual root"}
        above = ([*ancestors(heads, word), "virtual root"] for word in range(len(heads)))
        expected = [bool(line.intersection(chain[: order + 1])) for chain in above]
        assert kept[predicate] == [*expected, False, False]
