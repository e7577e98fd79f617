"""How much a hop pattern tells about a pair's role (Chen et al. 2022, figure 3)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log2
from typing import Any

from srl_plugins.analysis.alignment import holds_spans
from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.sentence import span_labels

Pattern = tuple[int, int]


def hop_information(
    sentences: Iterable[Sentence], max_up: int = 5, max_down: int = 3
) -> dict[str, Any]:
    """The mutual information between each hop pattern and the role.

    Over all (predicate, word) pairs, with X = "has this pattern" and Y its label or none:

    gain = sum over x, y of P(x, y) log2(P(x, y) / (P(x) P(y)))
    """
    annotated = [sentence for sentence in sentences if sentence.labelled_frames]
    if not annotated or holds_spans(annotated):
        raise CorpusError(
            "Hop patterns need dependency roles with trees. srl-convert makes them from spans."
        )
    by_pattern: dict[Pattern | None, Counter[str]] = defaultdict(Counter)
    for sentence in annotated:
        for pattern, label in _pairs(sentence):
            by_pattern[pattern][label] += 1
    labels = sum(by_pattern.values(), Counter[str]())
    patterns = []
    for up in range(max_up + 1):
        for down in range(max_down + 1):
            own = by_pattern[up, down]
            counts = {"pairs": own.total(), "arguments": own.total() - own[""]}
            gain = _information(own, labels) + _information(labels - own, labels)
            patterns.append({"up": up, "down": down, **counts, "gain": gain})
    return {"pairs": labels.total(), "patterns": patterns}


def _pairs(sentence: Sentence) -> Iterator[tuple[Pattern | None, str]]:
    """Words under different roots have no pattern."""
    tree = sentence.checked_tree()
    lines = [tree.ancestors(word) for word in range(len(sentence.words))]
    for frame in sentence.labelled_frames:
        ups = {word: steps for steps, word in enumerate(lines[frame.predicate])}
        labels = span_labels(frame)
        for word, line in enumerate(lines):
            pattern = next(((ups[top], down) for down, top in enumerate(line) if top in ups), None)
            yield pattern, labels.get((word, word + 1), "")


def _information(part: Counter[str], labels: Counter[str]) -> float:
    whole, size = labels.total(), part.total()
    return sum(n / whole * log2(n * whole / (size * labels[label])) for label, n in part.items())
