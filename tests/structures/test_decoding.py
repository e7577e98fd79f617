from itertools import combinations, product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins.structures.batching import split_wasteful
from srl_plugins.structures.span_decoding import Candidate, best_spans
from srl_plugins.structures.tree_decoding import best_trees
from tests.data import as_tree

CANDIDATES = st.builds(
    lambda start, width, weight, bits: Candidate(start, start + width, weight, bits),
    *(st.integers(0, 7), st.integers(1, 3), st.integers(-2, 9), st.sampled_from([0, 0, 1, 2, 3])),
)


def compatible(spans):
    return all(
        (a.end <= b.start or b.end <= a.start) and not a.exclusive & b.exclusive
        for a, b in combinations(spans, 2)
    )


@given(st.lists(CANDIDATES, min_size=4, max_size=9))
def test_span_decoding_equals_brute_force(candidates):
    subsets = (s for size in range(len(candidates) + 1) for s in combinations(candidates, size))
    best = max(sum(c.weight for c in subset) for subset in subsets if compatible(subset))
    chosen = best_spans(candidates)
    assert compatible(chosen)
    assert sum(c.weight for c in chosen) == best


@pytest.mark.parametrize("words", range(1, 6))
def test_tree_decoding_equals_brute_force(words):
    graphs = ((heads, as_tree(heads)) for heads in product(range(words), repeat=words))
    trees = torch.tensor(
        [heads for heads, t in graphs if t.heads.count(0) == 1 and t.word_on_cycle() is None]
    )
    scores = torch.randn(200, 6, 6, generator=torch.Generator().manual_seed(words))
    scores[:, :, words:] = -1e9
    best = trees[scores[:, torch.arange(words), trees].sum(-1).argmax(-1)]
    found = best_trees(scores, (torch.arange(6) < words).expand(200, -1))
    assert found[:, :words].tolist() == best.tolist()


def test_a_batch_is_cut_only_where_padding_costs_more_than_a_batch():
    lengths = [2, 2, 3, 30, 31]
    assert list(split_wasteful(list(range(5)), lengths, 10)) == [[0, 1, 2], [3, 4]]
    assert list(split_wasteful(list(range(5)), lengths, 100)) == [[0, 1, 2, 3, 4]]
