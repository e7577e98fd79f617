"""The size and make-up of a corpus."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from srl_plugins.analysis.alignment import holds_spans
from srl_plugins.corpus import Sentence
from srl_plugins.scoring.arguments import scored_arguments


def corpus_statistics(sentences: Iterable[Sentence]) -> dict[str, Any]:
    """`pieces` counts each `C-` piece; `arguments` counts as the format's official scorer does."""
    sentences = list(sentences)
    frames = [frame for sentence in sentences for frame in sentence.frames or ()]
    pieces = [piece for frame in frames for piece in frame.arguments]
    trees = [sentence.tree for sentence in sentences if sentence.tree]
    return {
        "sentences": len(sentences),
        "words": sum(len(sentence.words) for sentence in sentences),
        "longest_sentence": max((len(sentence.words) for sentence in sentences), default=0),
        "sentences_without_annotation": sum(not sentence.labelled for sentence in sentences),
        "sentences_without_predicates": sum(sentence.frames == () for sentence in sentences),
        "predicates": len(frames),
        "most_predicates": max((len(sentence.predicates) for sentence in sentences), default=0),
        "predicates_without_arguments": sum(not frame.arguments for frame in frames),
        "rolesets": len({frame.roleset for frame in frames} - {None}),
        "arguments": len(scored_arguments(sentences, bool(holds_spans(sentences)))),
        "pieces": len(pieces),
        "widest_piece": max((piece.end - piece.start for piece in pieces), default=0),
        "trees": len(trees),
        "trees_with_several_roots": sum(tree.heads.count(0) > 1 for tree in trees),
        "roles": dict(Counter(piece.role for piece in pieces).most_common()),
    }
