import torch
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins.structures.hop_patterns import expected_hop_patterns, window_patterns
from srl_plugins.structures.predicates import Predicates
from tests.data import head_lists, walk


@given(st.lists(head_lists(), min_size=1, max_size=3), st.integers(0, 5), st.integers(0, 4))
def test_one_hot_heads_give_the_walk_through_the_common_ancestor(trees, max_up, max_down):
    width = max(map(len, trees))
    matrix = torch.zeros(len(trees), width, width)
    for row, heads in enumerate(trees):
        matrix[row, range(len(heads)), heads] = 1
    predicates = Predicates.from_flags(matrix.any(-1))
    patterns = window_patterns(max_up, max_down)
    masses = expected_hop_patterns(matrix, predicates, max_up, max_down)
    for own, (row, predicate) in zip(masses.tolist(), predicates.pairs(), strict=True):
        for word in range(len(trees[row])):
            path = walk(trees[row], predicate, word)
            pattern = path and (len(path[0]) - 1, len(path[1]))
            expected = [pattern == other for other in patterns] + [pattern not in patterns]
            assert own[word] == expected


def test_soft_heads_give_a_distribution():
    heads = torch.randn(2, 7, 7, generator=torch.Generator().manual_seed(0)).softmax(-1)
    masses = expected_hop_patterns(heads, Predicates.from_flags(torch.ones(2, 7)), 4, 3)
    assert masses.min() >= 0
    torch.testing.assert_close(masses.sum(-1), torch.ones(14, 7))


def test_an_uncertain_head_splits_the_mass():
    heads = torch.tensor([[[1.0, 0, 0], [1, 0, 0], [0.25, 0.75, 0]]])
    masses = expected_hop_patterns(heads, Predicates.from_flags(torch.tensor([[1, 0, 0]])), 0, 2)
    assert masses[0, 2].tolist() == [0, 0.25, 0.75, 0]
