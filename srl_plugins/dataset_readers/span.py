"""Readers for span SRL. Each takes every span format; its name says which one errors assume."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader

from srl_plugins.corpus import Sentence, Tree
from srl_plugins.corpus.formats import (
    annotations,
    chinese_propbank,
    conll2005,
    gold_conll,
    json_lines,
)
from srl_plugins.corpus.formats.detection import SPAN_FORMATS
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.dataset_readers.distortions import distorted
from srl_plugins.dataset_readers.embedded_events import with_embedded_event
from srl_plugins.dataset_readers.moved_speakers import with_moved_speaker


class SpanReader(SentenceReader):
    """The base of the readers of span roles.

    Args:
        gold_trees: the location of a treebank that holds every sentence, word for word. They are
            `srl_span_joint`'s training targets, and the input of a model that has `gold_trees`.
            Examples and a teacher's sentences are not looked up.
        factuality: the location of ratings, as `srl-prepare factuality` writes them. A sentence
            with the same words gets them, for a model's `factuality` head to learn or be scored on.
        move_speakers: a sentence with a tree, such as "She said that prices fell", is also read as
            "Prices, she said, fell" or "Prices fell, she said". Meant for training data only.
        embed_events: a rated sentence with a tree, such as "Ann sold it", is also read as "He
            denied that Ann sold it" or "Ann managed to sell it". Meant for training data only.
        distort: the share of sentences that are put in lower case or capitals, made headlines, or
            given emoji. Meant for training data only.
    """

    family = "span roles"
    family_formats = (*SPAN_FORMATS, chinese_propbank.NAME)

    def __init__(
        self,
        gold_trees: Any = None,
        distort: float = 0.0,
        factuality: Any = None,
        move_speakers: bool = False,
        embed_events: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not 0 <= distort <= 1:
            raise ConfigurationError("distort must be from 0 to 1.")
        self._gold_trees, self._distort = gold_trees, distort
        self._factuality = factuality
        self._move_speakers, self._embed_events = move_speakers, embed_events

    @cached_property
    def _trees(self) -> dict[tuple[str, ...], Tree | None]:
        return {s.words: s.tree for s in read_location(self._gold_trees, self.encoding)}

    @cached_property
    def _ratings(self) -> dict[tuple[str, ...], dict[int, float | None]]:
        return {
            sentence.words: {frame.predicate: frame.factual_score for frame in sentence.frames}
            for sentence in read_location(self._factuality, self.encoding)
            if sentence.rated and sentence.frames is not None
        }

    def _with_ratings(self, sentence: Sentence) -> Sentence:
        if self._factuality is None or (scores := self._ratings.get(sentence.words)) is None:
            return sentence
        frames = (replace(f, factual_score=scores.get(f.predicate)) for f in sentence.frames or ())
        return replace(sentence, frames=tuple(frames), rated=True)

    def _prepare(self, sentence: Sentence) -> Sentence:
        return self._with_ratings(self._with_tree(sentence))

    def usable_sentences(self, location: Any) -> Iterator[Sentence]:
        """The sentences that make instances, with their variants for training."""
        for sentence in super().usable_sentences(location):
            yield distorted(sentence, self._distort) if self._distort else sentence
            if self._move_speakers and (moved := with_moved_speaker(sentence)):
                yield moved
            if self._embed_events and (embedded := with_embedded_event(sentence)):
                yield embedded

    def _with_tree(self, sentence: Sentence) -> Sentence:
        is_annotation = sentence.source and sentence.source.format == annotations.NAME
        if self._gold_trees is None or is_annotation:
            return sentence
        if (tree := self._trees.get(sentence.words)) is None:
            raise ConfigurationError(
                f"{sentence.source}: {self._gold_trees} has no tree with this sentence's words."
            )
        return replace(sentence, tree=tree)


@DatasetReader.register("srl_conll2005")
class Conll2005Reader(SpanReader):
    """CoNLL-2005 in any column layout, or as separate words and props files."""

    own_format = conll2005.FULL.NAME


@DatasetReader.register("srl_chinese_propbank")
class ChinesePropBankReader(SpanReader):
    """The raw release, given as `{"propositions", "treebank", "split"}`, or bracket columns."""

    own_format = "conll2005_4"


@DatasetReader.register("srl_ancora")
class AncoraReader(SpanReader):
    """AnCora's XML, with the roles under PropBank's names, or what `srl-prepare ancora` writes."""

    own_format = conll2005.FULL.NAME


@DatasetReader.register("srl_jsonlines")
class JsonLinesReader(SpanReader):
    """The JSON lines of He et al. 2018 and Xia et al. 2020."""

    own_format = json_lines.NAME


@DatasetReader.register("srl_conll2012")
class Conll2012Reader(SpanReader):
    """CoNLL-2012, or PropBank's own `.gold_conll` files."""

    own_format = gold_conll.CONLL2012.NAME
