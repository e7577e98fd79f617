"""Checking one JSON input, and making sentences of it."""

import json
import logging
import math
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from numbers import Integral
from typing import Any

from srl_plugins.corpus import Frame, Sentence, Tree
from srl_plugins.corpus.formats.columns import UNKNOWN_RELATION
from srl_plugins.corpus.sentence import MAX_WORDS
from srl_plugins.text.conventions import Conventions
from srl_plugins.text.edits import Span
from srl_plugins.text.mending import CleanText
from srl_plugins.text.segmentation import SegmentationError, Segmenter

MAX_SENTENCE_CHARACTERS = 20_000
MAX_DOCUMENT_CHARACTERS = 1_000_000
INPUT_KEYS = ("id", "sentence", "tokens", "text", "predicates", "heads", "deprels")

logger = logging.getLogger(__name__)


class InputError(ValueError):
    """An input cannot be processed. The message gives the cause and the remedy."""


class UnreadableLine(dict[str, Any]):
    """Stands for a line that is not JSON, so that it gets an error record in its place."""


@dataclass(frozen=True)
class Passage:
    """A sentence in the corpus's spelling, with its words' places in the raw text, if any.

    `spans` slice `text`, the input as it was given, and `clean_spans` slice `clean_text`, the input
    with its layout mended. A document's sentence that cannot be labelled has no words, one span,
    and an `error`. `index` is a sentence's place in its document.
    """

    sentence: Sentence
    text: str | None = None
    spans: tuple[Span, ...] = ()
    error: str | None = None
    index: int = 0
    clean_text: str | None = None
    clean_spans: tuple[Span, ...] = ()

    @property
    def words(self) -> list[str]:
        """The words that results show: as the user wrote them, with their layout mended."""
        if self.clean_text is None:
            return list(self.sentence.words)
        return [self.clean_text[start:end] for start, end in self.clean_spans]

    @property
    def runs_on(self) -> bool:
        """Whether the clean text has a space before the sentence, and not a line's end."""
        start = self.clean_spans[0][0] if self.clean_spans else 0
        return bool(start and self.clean_text and self.clean_text[start - 1] == " ")

    def text_between(self, start_word: int, end_word: int) -> str:
        """The clean text of `words[start_word:end_word]`. Given tokens are joined by spaces."""
        if self.clean_text is None or start_word >= end_word:
            return " ".join(self.sentence.words[start_word:end_word])
        return self.clean_text[self.clean_spans[start_word][0] : self.clean_spans[end_word - 1][1]]


def load_line(line: str) -> Any:
    try:
        # Files that were joined have a byte order mark at the start of each part.
        return json.loads(line.removeprefix("\ufeff"), parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else error
        return UnreadableLine(line=line.strip(), cause=str(cause))


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number} is not a finite number")
    return value


def is_document(inputs: Any) -> bool:
    return isinstance(inputs, dict) and inputs.get("text") is not None


def read_input(inputs: Any, segmenter: Segmenter, conventions: Conventions) -> list[Passage]:
    """One passage, or any number for a document. A key whose value is null counts as absent."""
    example = 'Give one object a line, in UTF-8, such as {"sentence": "Owls hunt mice."}.'
    if isinstance(inputs, UnreadableLine):
        raise InputError(f"The line is not JSON ({inputs['cause']}). {example}")
    if not isinstance(inputs, dict):
        raise InputError(f"The input is not a JSON object. {example}")
    given = {key for key, value in inputs.items() if value is not None}
    for key in given.difference(INPUT_KEYS):
        _warn_if_misspelt(str(key))
    if len(given & {"sentence", "tokens", "text"}) != 1:
        raise InputError("Give exactly one of 'sentence', 'tokens' and 'text'.")
    if "tokens" not in given and given & {"heads", "deprels"}:
        raise InputError("'heads' and 'deprels' need 'tokens', whose words they refer to.")
    if {"text", "predicates"} <= given:
        raise InputError("'predicates' needs 'sentence' or 'tokens', not a whole 'text'.")

    if "tokens" in given:
        words = tuple(_list(inputs, "tokens", str, "strings"))
        _check_sentence(len(words), len(_checked_text("".join(words), "tokens")))
        tree = _outside_tree(inputs, len(words))
        return [Passage(Sentence(words, _given_frames(inputs, len(words)), outside_tree=tree))]

    text, clean, sentences = _split(inputs, segmenter)
    passages = []
    for index, clean_spans in enumerate(sentences):
        spans = tuple(clean.original_spans(clean_spans))
        if spans:
            characters = clean_spans[-1][1] - clean_spans[0][0]
            try:
                _check_sentence(len(spans), characters, f" at character {spans[0][0]}")
            except InputError as error:
                extent = spans[0][0], spans[-1][1]
                passages.append(Passage(Sentence(()), text, (extent,), str(error), index))
                continue
        words = tuple(conventions.spell(clean.text, *span) for span in clean_spans)
        sentence = Sentence(words, _given_frames(inputs, len(words)))
        passages.append(Passage(sentence, text, spans, None, index, clean.text, tuple(clean_spans)))
    return passages


@lru_cache(maxsize=256)
def _warn_if_misspelt(key: str) -> None:
    """Once for each key. Keys unlike ours are the user's own, and pass in silence."""
    for meant in get_close_matches(key.lower(), INPUT_KEYS, n=1, cutoff=0.8):
        logger.warning("The input key %r is ignored. Did you mean %r?", key, meant)


def _split(inputs: dict[str, Any], segmenter: Segmenter) -> tuple[str, CleanText, list[list[Span]]]:
    try:
        if not is_document(inputs):
            text = _checked_text(inputs["sentence"], "sentence")
            _check_sentence(0, len(text))
            clean, sentences = segmenter.split(text, one_sentence=True)
            _check_sentence(len(sentences[0]), len(text))
            return text, clean, sentences
        text = _checked_text(inputs["text"], "text")
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(
                f"The document has {len(text):,} characters, and the limit is "
                f"{MAX_DOCUMENT_CHARACTERS:,}. Split it."
            )
        clean, sentences = segmenter.split(text)
    except SegmentationError as error:
        raise InputError(str(error)) from error
    return text, clean, sentences


def _checked_text(text: Any, key: str) -> str:
    if not isinstance(text, str):
        hint = "; give a list of words as 'tokens'" if isinstance(text, list) else ""
        raise InputError(f"'{key}' must be a string{hint}.")
    try:
        text.encode("utf-8")
    except UnicodeEncodeError:
        raise InputError(f"'{key}' is not valid Unicode. Save the input as UTF-8.") from None
    return text


def _check_sentence(words: int, characters: int, where: str = "") -> None:
    sizes = (words, MAX_WORDS, "words"), (characters, MAX_SENTENCE_CHARACTERS, "characters")
    for size, limit, unit in sizes:
        if size > limit:
            raise InputError(
                f"The sentence{where} has {size:,} {unit}, and the limit is {limit:,}. "
                "Split it; a 'text' is split into its sentences."
            )


def _list(inputs: dict[str, Any], key: str, kind: type, kind_name: str) -> list[Any]:
    items = inputs[key].tolist() if hasattr(inputs[key], "tolist") else inputs[key]  # an array
    if not isinstance(items, list | tuple) or any(
        not isinstance(item, kind) or isinstance(item, bool) for item in items
    ):
        raise InputError(f"'{key}' must be a list of {kind_name}.")
    return [int(item) for item in items] if kind is Integral else list(items)


def _given_frames(inputs: dict[str, Any], length: int) -> tuple[Frame, ...] | None:
    if inputs.get("predicates") is None:
        return None
    positions = sorted(set(_list(inputs, "predicates", Integral, "integers")))
    for position in positions:
        if not 0 <= position < length:
            raise InputError(
                f"There is no word {position} to be a predicate: positions count from 0, "
                f"and the sentence has {length} words."
            )
    return tuple(map(Frame, positions))


def _outside_tree(inputs: dict[str, Any], length: int) -> Tree | None:
    has_relations = inputs.get("deprels") is not None
    if inputs.get("heads") is None:
        if has_relations:
            raise InputError("'deprels' needs 'heads'.")
        return None
    heads = _list(inputs, "heads", Integral, "integers")
    relations = [UNKNOWN_RELATION] * length
    if has_relations:
        relations = _list(inputs, "deprels", str, "strings")
    if not len(heads) == len(relations) == length:
        raise InputError(f"'heads' and 'deprels' need one entry for each of the {length} tokens.")
    if not all(0 <= head <= length for head in heads):
        raise InputError(f"'heads' must be from 1 to {length}, or 0 for a root.")
    tree = Tree(tuple(heads), tuple(relations))
    if (word := tree.word_on_cycle()) is not None:
        raise InputError(f"'heads' has a cycle through token {word + 1}; it must be a tree.")
    return tree
