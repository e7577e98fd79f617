"""Hop patterns (Chen et al. 2022): steps up from a predicate, then down to a word."""

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from srl_plugins.structures.predicates import Predicates


def window_patterns(max_up: int, max_down: int) -> list[tuple[int, int]]:
    """The (up, down) patterns of a window, shortest first; ties go to fewer steps up."""
    patterns = [(up, down) for up in range(max_up + 1) for down in range(max_down + 1)]
    return sorted(patterns, key=lambda pattern: (sum(pattern), pattern[0]))


def expected_hop_patterns(
    heads: Tensor, predicates: Predicates, max_up: int, max_down: int
) -> Tensor:
    """The mass of each pattern for every (predicate, word) pair, under soft heads.

    With H[d, h] = P(h is the head of d), a root being its own head, and off(.) zeroing a diagonal,

        S       = off(off(H) off(H)^T)                       siblings
        R(a, 0) = H^a,   R(0, b) = (H^T)^b,   R(a, b) = H^(a-1) S (H^T)^(b-1)

    A root's loop makes R count a pair under longer patterns too. So each pair has a budget of 1,
    from which the patterns take min(R, what is left), shortest first. The rest is "other", which
    is also the pattern of two words under different roots. One-hot heads give one-hot patterns.

    Args:
        heads: (batch, words, words) in float32, zero in padded rows and columns.

    Returns:
        (N, words, patterns + 1), in the order of `window_patterns`, with "other" last.
    """
    batch, words, _ = heads.shape
    slots = predicates.slots()
    off_diagonal = 1 - torch.eye(words, device=heads.device)
    to_parent = heads * off_diagonal
    siblings = to_parent @ to_parent.mT * off_diagonal

    # Only the predicates' rows are propagated: (batch, most predicates, words).
    start = heads.new_zeros(batch, predicates.most_in_a_sentence(), words)
    start[predicates.sentence, slots] = one_hot(predicates.position, words).to(heads.dtype)

    reach: dict[tuple[int, int], Tensor] = {}
    for up, down in window_patterns(max_up, max_down):
        if down == 0:
            reach[up, 0] = reach[up - 1, 0] @ heads if up else start
        elif down == 1 and up:
            reach[up, 1] = reach[up - 1, 0] @ siblings
        else:
            reach[up, down] = reach[up, down - 1] @ heads.mT

    budget = heads.new_ones(len(predicates), words)
    masses = []
    for reached in torch.stack(list(reach.values()))[:, predicates.sentence, slots].unbind():
        masses.append(torch.minimum(reached, budget))
        budget = budget - masses[-1]
    return torch.stack([*masses, budget], dim=-1)
