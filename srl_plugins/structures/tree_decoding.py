"""The best dependency tree with a single root.

AllenNLP's `decode_mst` allows several roots, and its recursion takes cubic time on long sentences.
"""

import numpy
import torch
from torch import Tensor

from srl_plugins.structures.transfers import to_device, to_host


def best_trees(arc_scores: Tensor, mask: Tensor) -> Tensor:
    """(batch, dependents, heads) -> (batch, words) head positions. A root is its own head."""
    known, mask = to_host(arc_scores, mask)
    scores = known.detach().double().numpy()
    heads = scores.argmax(-1)
    for row, length in enumerate(mask.sum(1).tolist()):
        if not _is_tree(heads[row, :length]):
            heads[row, :length] = _contracted_heads(scores[row, :length, :length])
    return to_device(arc_scores.device, torch.from_numpy(heads))[0]


def _is_tree(heads: numpy.ndarray) -> bool:
    """In a tree, following the heads leads every word to the same one."""
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    return bool((ancestors == ancestors[0]).all())


def _contracted_heads(scores: numpy.ndarray) -> numpy.ndarray:
    """Chu-Liu-Edmonds in Tarjan's quadratic form.

    A node is a word or a contracted cycle. Column n stands for the root, which is chosen only when
    a single node is left, so that a single word hangs on it.
    """
    n = len(scores)
    columns = numpy.arange(n + 1)
    # For each node and head: the gain of the best arc to that head, and the word that it leaves.
    gains = list(numpy.column_stack([scores, scores.diagonal()]))
    dependents = [numpy.full(n + 1, word) for word in range(n)]
    node_of_word = numpy.arange(n)
    chosen: dict[int, int] = {}
    enclosing: dict[int, int] = {}

    path = [0]
    while (outside := node_of_word != path[-1]).any():
        chosen[path[-1]] = int(numpy.where(outside, gains[path[-1]][:n], -numpy.inf).argmax())
        if (node := int(node_of_word[chosen[path[-1]]])) in path:
            cycle = path[path.index(node) :]
            del path[-len(cycle) :]
            node = len(gains)
            relative = numpy.stack([gains[part] - gains[part][chosen[part]] for part in cycle])
            gains.append(relative.max(0))
            leaving = numpy.stack([dependents[part] for part in cycle])
            dependents.append(leaving[relative.argmax(0), columns])
            node_of_word[numpy.isin(node_of_word, cycle)] = node
            enclosing |= dict.fromkeys(cycle, node)
        path.append(node)
    chosen[path[-1]] = n

    heads = numpy.arange(n)
    for node in reversed(range(len(gains))):
        if node in chosen:
            head = chosen[node]
            part = int(dependents[node][head])
            heads[part] = part if head == n else head
            while part != node:  # this arc breaks the cycles that it leaves
                del chosen[part]
                part = enclosing[part]
    return heads
