"""Pairing a system's sentences with the gold ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.formats import conll2005, predictions
from srl_plugins.corpus.formats.brackets import as_cell
from srl_plugins.corpus.formats.detection import DEPENDENCY_FORMATS
from srl_plugins.scoring.arguments import ScoredArgument, scored_arguments


@dataclass(frozen=True)
class Aligned:
    """The annotated gold sentences and the system's. `spans` tells which scorer applies."""

    gold: list[Sentence]
    system: list[Sentence]
    spans: bool

    @cached_property
    def found(self) -> set[ScoredArgument]:
        return scored_arguments(self.system, self.spans)

    @cached_property
    def due(self) -> set[ScoredArgument]:
        return scored_arguments(self.gold, self.spans)


def align(gold: Iterable[Sentence], system: Iterable[Sentence]) -> Aligned:
    """A sentence that the gold leaves unannotated is not scored, and may be absent on one side."""
    gold, system = list(gold), list(system)
    if len(gold) != len(system):
        gold, system = ([s for s in side if s.frames is not None] for side in (gold, system))
    for number, (expected, found) in enumerate(zip_longest(gold, system), start=1):
        if not (expected and found and _same_words(expected, found)):
            raise CorpusError(
                f"Sentence {number} differs: the gold has {_describe(expected)}, and the system "
                f"has {_describe(found)}. They must hold the same sentences in the same order."
            )
    rows = [row for row, sentence in enumerate(gold) if sentence.labelled]
    if not rows:
        raise CorpusError("The gold corpus has no sentence that is annotated with roles.")
    kinds = [holds_spans(side) for side in (gold, system)]
    if set(kinds) == {True, False}:
        raise CorpusError(
            "One side has spans and the other has head words. "
            "Reduce the spans to head words with srl-convert."
        )
    return Aligned([gold[row] for row in rows], [system[row] for row in rows], False not in kinds)


def holds_spans(sentences: list[Sentence]) -> bool | None:
    """By the format. Predictions and sentences made in code, if one word wide, could be either."""
    source = sentences[0].source if sentences else None
    if source and source.format != predictions.NAME:
        return source.format not in DEPENDENCY_FORMATS
    arguments = (a for sentence in sentences for f in sentence.frames or () for a in f.arguments)
    return any(argument.end - argument.start > 1 for argument in arguments) or None


def _lacks_words(sentence: Sentence) -> bool:
    return set(sentence.words) == {conll2005.UNKNOWN_WORD}


def _same_words(first: Sentence, second: Sentence) -> bool:
    if len(first.words) != len(second.words):
        return False
    if first.words == second.words or _lacks_words(first) or _lacks_words(second):
        return True
    return list(map(as_cell, first.words)) == list(map(as_cell, second.words))


def _describe(sentence: Sentence | None) -> str:
    if sentence is None:
        return "no more sentences"
    text = "" if _lacks_words(sentence) else f", {' '.join(sentence.words)[:200]!r}"
    return f"{len(sentence.words)} words{text}" + (
        f" ({sentence.source})" if sentence.source else ""
    )
