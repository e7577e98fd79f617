"""What every reader does: find the files, check the sentences and make instances."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import starmap, zip_longest
from typing import Any, ClassVar, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.corpus.sentence import MAX_WORDS
from srl_plugins.dataset_readers.corpus_locations import as_configuration_error, read_location
from srl_plugins.dataset_readers.sentence_field import SENTENCE_FIELD, SentenceField

logger = logging.getLogger(__name__)


class SentenceReader(DatasetReader):
    """Reads a location (see `read_location`) into one instance per sentence.

    A reader takes every format of its family, so that a model can be evaluated on any of them.

    Args:
        encoding: of the files; by default the usual one for their format.
        max_words: longer sentences are left out. Meant for training data only.
        outside_predicates: for `evaluate`, the location of another system's output for the same
            sentences. The model takes its predicates and rolesets, and is scored against the gold.
        token_indexers: an indexer for each of the model's token embedders, under the same name.
    """

    own_format: ClassVar[str]
    family: ClassVar[str]
    family_formats: ClassVar[Sequence[str]]

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        encoding: Optional[str] = None,
        max_words: Optional[int] = None,
        outside_predicates: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_distributed_info(None)  # srl_trainer deals out batches, and not sentences
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self.encoding = encoding
        self.max_words = max_words
        self._outside_predicates = outside_predicates

    def text_to_instance(self, sentence: Sentence) -> Instance:
        tokens = TextField([Token(word) for word in sentence.words])
        return Instance({"tokens": tokens, SENTENCE_FIELD: SentenceField(sentence)})

    def apply_token_indexers(self, instance: Instance) -> None:
        tokens = instance["tokens"]
        assert isinstance(tokens, TextField)
        tokens.token_indexers = self.token_indexers

    def sentences(self, location: Any) -> Iterator[Sentence]:
        """Every sentence at a location, in order, including those that make no instance."""
        sentences = read_location(location, self.encoding, self.own_format)
        if self._outside_predicates is not None:
            others = read_location(self._outside_predicates, self.encoding, self.own_format)
            sentences = starmap(_with_outside_frames, zip_longest(sentences, others))
        for sentence in sentences:
            self._check(sentence)
            yield sentence

    def usable_sentences(self, location: Any) -> Iterator[Sentence]:
        """The sentences that make instances."""
        kept = skipped = 0
        for sentence in self.sentences(location):
            too_long = self.max_words is not None and len(sentence.words) > self.max_words
            if sentence.words and self._is_usable(sentence) and not too_long:
                kept += 1
                _check_length(sentence)
                yield self._prepare(sentence)
            else:
                skipped += 1
        if not kept:
            raise ConfigurationError(f"{location} holds no usable sentence with {self.family}.")
        if skipped:
            logger.info(
                "Left out %d unannotated, held-out or overlong sentences of %s", skipped, location
            )

    def _is_usable(self, sentence: Sentence) -> bool:
        return sentence.frames is not None

    def _check(self, sentence: Sentence) -> None:
        source = sentence.source
        if source and source.format not in self.family_formats:
            raise ConfigurationError(
                f"{source.path} is in the {source.format} format, which holds no {self.family}. "
                f"This reader takes {', '.join(self.family_formats)}."
            )
        if sentence.tree:
            with as_configuration_error():
                sentence.checked_tree()

    def _prepare(self, sentence: Sentence) -> Sentence:
        return sentence

    def _read(self, file_path: Any) -> Iterator[Instance]:
        return map(self.text_to_instance, self.usable_sentences(file_path))


def _check_length(sentence: Sentence) -> None:
    if len(sentence.words) > MAX_WORDS:
        raise ConfigurationError(
            f"{sentence.source}: the sentence has {len(sentence.words):,} words, and the limit is "
            f"{MAX_WORDS:,}. Put blank lines between sentences, or set the reader's max_words."
        )


def _with_outside_frames(sentence: Sentence | None, other: Sentence | None) -> Sentence:
    if sentence is None or other is None or sentence.words != other.words:
        own, others = (s.source if s else "the end of the file" for s in (sentence, other))
        raise ConfigurationError(
            f"The data ({own}) and outside_predicates ({others}) differ here. "
            "They must hold the same sentences in the same order."
        )
    frames = tuple(Frame(frame.predicate, roleset=frame.roleset) for frame in other.frames or ())
    return replace(sentence, outside_frames=frames)
