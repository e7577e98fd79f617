"""Syntactic paths from predicates to words, along one head a word."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import to_device, to_host

UNREACHED = -1


@dataclass(frozen=True)
class Paths:
    """For each (predicate, word) pair, as (N, words) tensors, with UNREACHED where there is none:

    the steps `up` to the lowest common ancestor, the steps `down` from it, and the `previous` word
    on the path. The predicate is its own previous word.
    """

    up: Tensor
    down: Tensor
    previous: Tensor


def find_paths(
    heads: Tensor, mask: Tensor, predicates: Predicates, max_up: int, max_down: int
) -> Paths:
    """Climbs from each predicate, then spreads downwards. No word is visited twice, so cycles end.

    The search takes many small steps that depend on each other, so it runs on the host,
    where its result stays.

    Args:
        heads: (batch, words) positions; a root is its own head. Different roots are not joined.
    """
    heads, mask, sentence, word = to_host(heads, mask, predicates.sentence, predicates.position)
    heads, mask, below = heads[sentence], mask[sentence], word
    rows = torch.arange(len(predicates))
    up, previous = torch.full_like(heads, UNREACHED), torch.full_like(heads, UNREACHED)
    for steps in range(max_up + 1):
        if not (new := up[rows, word] == UNREACHED).any():
            break
        up[rows[new], word[new]], previous[rows[new], word[new]] = steps, below[new]
        word, below = heads[rows, word], word

    down = torch.where(up == UNREACHED, UNREACHED, 0)
    for steps in range(1, max_down + 1):
        if not (new := mask & (down == UNREACHED) & (down.gather(1, heads) == steps - 1)).any():
            break
        up, previous = torch.where(new, up.gather(1, heads), up), torch.where(new, heads, previous)
        down = down.masked_fill(new, steps)
    return Paths(up, down, previous)


def k_order_candidates(
    heads: Tensor, mask: Tensor, predicates: Predicates, order: int, max_up: int | None = None
) -> Tensor:
    """(N, words): the predicate, its ancestors, and all words at most `order` levels below them.

    The rule of He et al. 2018. A virtual root stands above all roots, as the last ancestor.
    """
    device, words = heads.device, heads.size(1)
    heads, mask = to_host(heads, mask)
    is_root = heads == torch.arange(words)
    joined = pad(heads.masked_fill(is_root, words), (0, 1), value=words)
    limit = words if max_up is None else max_up
    paths = find_paths(joined, pad(mask, (0, 1)), predicates, limit, order)
    return to_device(device, paths.down[:, :words] != UNREACHED)[0]
