"""Raw text to words and sentences, as character spans."""

import re
from collections.abc import Iterator
from itertools import pairwise
from threading import Lock
from typing import Any

from srl_plugins.text.conventions import STRAIGHT_QUOTES

Span = tuple[int, int]

UNSPACED_LANGUAGES = ("zh", "ja", "th")

# Treebanks that split at hyphens still keep these with the word that follows.
_ENGLISH_PREFIX = re.compile(
    "a|e|u|x|agro|ante|anti|arch|bi|bio|co|counter|cross|cyber|de|eco|ex|extra|inter|intra|macro|"
    "mega|micro|mid|mini|multi|neo|non|over|pan|para|post|pre|pro|pseudo|quasi|re|semi|sub|super|"
    "tri|ultra|un|uni|vice",
    re.IGNORECASE,
)
# spaCy's time grows with the square of an unspaced run's length, so a long one stays one word.
_LONG_RUN = re.compile(r"\S{200,}")
# Treebanks keep these whole: `?!`, `>>`, dates and telephone numbers.
_UNBROKEN = re.compile(r"[!?]{2,}|<{2,}|>{2,}|\b\d+(-\d+){2,}\b|\b\d{3}-\d{4}\b")
_SENTENCE_END = re.compile(r"[.!?…。！？]+")
_CLOSING = re.compile(r"""["'”’»)\]}」』）]+""")
_PARAGRAPH_BREAK = re.compile(r"(\r?\n|\r(?!\n))\s*[\r\n]|[\f\u2029]")
# spaCy remembers every word that it has seen, so it is replaced before a long stream fills memory.
_REMEMBERED_WORDS = 100_000
# spaCy's tokenizers fill a cache as they go, and are not safe to share among threads.
_TOKENIZING = Lock()


class SegmentationError(ValueError):
    """There is no tokenizer for the language."""


class Segmenter:
    """spaCy's rule-based tokenizer for a language, or jieba for Chinese. Neither downloads."""

    def __init__(self, language: str, split_hyphens: bool = True) -> None:
        self._language = language
        self._split_hyphens = split_hyphens
        self._tokenizer: Any = None

    def words(self, text: str) -> list[Span]:
        if not text.strip():
            return []
        # The stand-ins have the length of what they replace, so the offsets hold.
        plain = re.sub(r"\s", " ", text.translate(STRAIGHT_QUOTES))
        if self._language not in UNSPACED_LANGUAGES:
            plain = _LONG_RUN.sub(lambda run: "x" * len(run[0]), plain)
        with _TOKENIZING:
            spans = [(t.idx, t.idx + len(t)) for t in self._spacy()(plain) if plain[t.idx] != " "]
        return self._join_hyphens(text, _join_unbroken(text, spans))

    def sentences(self, text: str) -> Iterator[list[Span]]:
        return split_sentences(text, self.words(text))

    def _join_hyphens(self, text: str, spans: list[Span]) -> list[Span]:
        joined: list[Span] = []
        for start, end in spans:
            if len(joined) > 1 and text[start].isalnum() and joined[-1] == (start - 1, start):
                left_start, left_end = joined[-2]
                left = text[left_start:left_end]
                touching = left_end == start - 1 and text[left_end] == "-" and left[-1].isalnum()
                prefix = self._language == "en" and _ENGLISH_PREFIX.fullmatch(left)
                if touching and (prefix or not self._split_hyphens):
                    start = left_start
                    del joined[-2:]
            joined.append((start, end))
        return joined

    def _spacy(self) -> Any:
        if self._tokenizer is None or len(self._tokenizer.vocab) > _REMEMBERED_WORDS:
            import spacy

            chinese = self._language == "zh"
            config = {"nlp": {"tokenizer": {"segmenter": "jieba"}}} if chinese else {}
            try:
                self._tokenizer = spacy.blank(self._language, config=config).tokenizer
            except ImportError as error:
                remedy = "Run 'pip install jieba'" if chinese else f"{error} Install what it lacks"
                raise SegmentationError(
                    f"Raw text in the language {self._language!r} cannot be split into words. "
                    f"{remedy}, or give 'tokens'."
                ) from error
            # A new word's shape, prefix and so on take longer to find than its bounds.
            self._tokenizer.vocab.lex_attr_getters = {}
        return self._tokenizer


def split_sentences(text: str, spans: list[Span]) -> Iterator[list[Span]]:
    """Breaks at blank lines, and after a full stop unless a lower-case word follows.

    Unlike spaCy's sentencizer, it leaves an opening quote to the sentence that it opens.
    """
    first, ended = 0, False
    for index, ((start, end), following) in enumerate(pairwise(spans), start=1):
        word, next_word = text[start:end], text[slice(*following)]
        ended = bool(_SENTENCE_END.fullmatch(word) or (ended and _CLOSING.fullmatch(word)))
        attached = end == following[0] and (
            _CLOSING.fullmatch(next_word) or _SENTENCE_END.fullmatch(next_word)
        )
        continues = attached or next_word[0].islower() or next_word in ",;:"
        if (ended and not continues) or _PARAGRAPH_BREAK.search(text, end, following[0]):
            yield spans[first:index]
            first, ended = index, False
    if spans:
        yield spans[first:]


def _join_unbroken(text: str, spans: list[Span]) -> list[Span]:
    inside = {i for run in _UNBROKEN.finditer(text) for i in range(run.start() + 1, run.end())}
    joined: list[Span] = []
    for start, end in spans:
        if start in inside:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
