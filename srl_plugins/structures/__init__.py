"""Tensor algorithms over trees and spans. They have no weights."""

from srl_plugins.structures.hop_patterns import expected_hop_patterns
from srl_plugins.structures.paths import find_paths, k_order_candidates
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.span_decoding import best_spans
from srl_plugins.structures.spans import Spans
from srl_plugins.structures.tree_decoding import best_trees

__all__ = [
    "Predicates",
    "Spans",
    "best_spans",
    "best_trees",
    "expected_hop_patterns",
    "find_paths",
    "k_order_candidates",
]
