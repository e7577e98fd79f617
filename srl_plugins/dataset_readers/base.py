"""What every reader does: find the files, check the sentences and make instances."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Optional
from urllib.parse import urlparse

from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from srl_plugins.corpus import CorpusError, Sentence, read_corpus
from srl_plugins.corpus.files import StrPath
from srl_plugins.dataset_readers.sentence_field import SENTENCE_FIELD, SentenceField

logger = logging.getLogger(__name__)


def local_path(location: StrPath) -> StrPath:
    """The location itself, or the cached download of an address."""
    if urlparse(str(location)).scheme not in ("http", "https", "s3", "gs", "hf"):
        return location
    try:
        return cached_path(str(location))
    except OSError as error:
        raise ConfigurationError(
            f"Cannot fetch {location}; give the path of a local copy instead. The cause: {error}"
        ) from error


class SentenceReader(DatasetReader):
    """Reads a file, folder, glob or address, or a list of them, into one instance per sentence.

    A reader takes every format of its family, so that a model can be evaluated on any of them.

    Args:
        encoding: of the files.
        max_words: longer sentences are left out. Meant for training data only.
    """

    own_format: ClassVar[str]
    family: ClassVar[str]
    family_formats: ClassVar[Sequence[str]]

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        encoding: str = "utf-8",
        max_words: Optional[int] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self.encoding = encoding
        self._max_words = max_words

    def text_to_instance(self, sentence: Sentence) -> Instance:  # type: ignore[override]
        tokens = TextField([Token(word) for word in sentence.words])
        return Instance({"tokens": tokens, SENTENCE_FIELD: SentenceField(sentence)})

    def apply_token_indexers(self, instance: Instance) -> None:
        tokens = instance["tokens"]
        assert isinstance(tokens, TextField)
        tokens.token_indexers = self.token_indexers

    def sentences(self, location: Any) -> Iterator[Sentence]:
        """Every sentence at a location, in order, including those that make no instance."""
        try:
            for part in location if isinstance(location, list) else [location]:
                for sentence in self._parse(part):
                    self._check(sentence)
                    yield sentence
        except CorpusError as error:
            raise ConfigurationError(str(error)) from error

    def _parse(self, location: Any) -> Iterator[Sentence]:
        return read_corpus(local_path(location), self.encoding, self.own_format)

    def _check(self, sentence: Sentence) -> None:
        source = sentence.source
        if source and source.format not in self.family_formats:
            raise CorpusError(
                f"{source.path} is in the {source.format} format, which holds no {self.family}. "
                f"This reader takes {', '.join(self.family_formats)}."
            )
        if sentence.tree and (word := sentence.tree.word_on_cycle()) is not None:
            raise CorpusError(
                f"{source}: in the sentence that starts here, the heads form a cycle through "
                f"word {word + 1}, {sentence.words[word]!r}. Every word must lead to a root."
            )

    def _is_annotated(self, sentence: Sentence) -> bool:
        return sentence.frames is not None

    def _prepare(self, sentence: Sentence) -> Sentence:
        return sentence

    def _read(self, file_path: Any) -> Iterator[Instance]:
        kept = skipped = 0
        for sentence in self.sentences(file_path):
            too_long = self._max_words is not None and len(sentence.words) > self._max_words
            if sentence.words and self._is_annotated(sentence) and not too_long:
                kept += 1
                yield self.text_to_instance(self._prepare(sentence))
            else:
                skipped += 1
        if not kept:
            raise ConfigurationError(f"{file_path} holds no usable sentence with {self.family}.")
        if skipped:
            logger.info("Left out %d unannotated or overlong sentences of %s", skipped, file_path)
