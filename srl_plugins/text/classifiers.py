"""The logistic models that judge line ends, hyphens and clause boundaries.

A case is a list of features, each a string, and its log-odds are the sum of their weights.
`python -m benchmarks.fit_splitting` fits them.
"""

import gzip
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Weights = dict[str, float]
WEIGHTS_FOLDER = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Classifiers:
    """One language's weights, and the usual part of speech of its common words, in lower case."""

    tags: dict[str, str]
    lines: Weights
    hyphens: Weights
    clauses: Weights


@cache
def classifiers(name: str) -> Classifiers:
    packed = (WEIGHTS_FOLDER / f"{name}.json.gz").read_bytes()
    return Classifiers(**json.loads(gzip.decompress(packed)))


def log_odds(weights: Weights, features: Iterable[str]) -> float:
    return sum(filter(None, map(weights.get, features)))


def word_class(word: str, tags: dict[str, str]) -> str:
    """A lower-case word's usual tag. A rare word has its ending, and a mark stands for itself."""
    if word in tags:
        return tags[word]
    return "CD" if word[0].isdigit() else f"-{word[-2:]}" if word[0].isalpha() else word[0]
