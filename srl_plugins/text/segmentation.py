"""Raw text to words and sentences, as character spans."""

import os
import re
from collections.abc import Iterator
from threading import Lock
from typing import Any

from srl_plugins.text.clauses import split_clauses
from srl_plugins.text.conventions import ODD_APOSTROPHE, STRAIGHT_QUOTES
from srl_plugins.text.edits import Span
from srl_plugins.text.languages import rules_for
from srl_plugins.text.mending import CleanText
from srl_plugins.text.rules import Rules
from srl_plugins.text.sentences import is_leading_abbreviation, split_sentences
from srl_plugins.text.word_shapes import EMOJI

UNSPACED_LANGUAGES = ("zh", "ja", "th")

# spaCy's time grows with the square of an unspaced run's length, so a long one stays one word.
_LONG_RUN = re.compile(r"\S{200,}")
# Treebanks keep these whole: `?!`, `>>`, dates and telephone numbers.
_UNBROKEN = re.compile(r"[!?]{2,}|<{2,}|>{2,}|\b\d+(-\d+){2,}\b|\b\d{3}-\d{4}\b")
# Cut out before spaCy sees them: emoji, the treebanks' quotes, hashtags, and a citation's bracket.
_APART = re.compile(rf"{EMOJI.pattern}|``|(?<!')''(?!')|(?<![\w/&#])#[^\W\d_]\w*|(?<=\S)\[(?=\d)")
# A long text is split a part at a time, so that other threads get their turn.
_PART = re.compile(r".{1,5000}\S*")
_COMBINING = re.compile("[\u0300-\u036f]")
_SHOUTED_CLITIC = re.compile(r"\b(?:[A-Z]{1,8}(?:N'?T|'(?:S|RE|VE|LL|D|M))|CANNOT)\b")
_ABBREVIATION = re.compile(r"\b([^\W\d_]{1,6})\.(?= +(\w))")
# spaCy remembers every word that it has seen, so it is replaced before a long stream fills memory.
_REMEMBERED_WORDS = 100_000
# spaCy's tokenizers fill a cache as they go, and are not safe to share among threads.
_TOKENIZING = Lock()
if hasattr(os, "register_at_fork"):  # a child would inherit the lock of a thread that it lacks
    os.register_at_fork(
        before=_TOKENIZING.acquire,
        after_in_parent=_TOKENIZING.release,
        after_in_child=_TOKENIZING.release,
    )


class SegmentationError(ValueError):
    """There is no tokenizer for the language."""


class Segmenter:
    """Splits raw text into sentences and words, whatever its layout. It downloads nothing.

    The words are those of spaCy's rule-based tokenizer for the language, or of jieba for Chinese.
    """

    def __init__(self, language: str, split_hyphens: bool = True) -> None:
        self._language = language
        self._split_hyphens = split_hyphens
        self._tokenizer: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tokenizer": None}

    def words(self, text: str) -> list[Span]:
        """The start and end of each word of one sentence."""
        clean, (spans,) = self.split(text, one_sentence=True)
        return clean.original_spans(spans)

    def sentences(self, text: str) -> Iterator[list[Span]]:
        """The start and end of each word, for each sentence of a document."""
        clean, sentences = self.split(text)
        return map(clean.original_spans, sentences)

    def split(self, text: str, one_sentence: bool = False) -> tuple[CleanText, list[list[Span]]]:
        """The text with its layout mended, and each sentence's words as spans of that."""
        rules = rules_for(self._language)
        clean = CleanText(text, rules, one_sentence)
        words = self._words(clean.text, rules if rules.language == self._language else None)
        if one_sentence:
            return clean, [words]
        return clean, [
            _with_stop_apart(clean.text, clause)
            for sentence in split_sentences(clean.text, words, rules)
            for clause in split_clauses(clean.text, sentence, rules)
        ]

    def _words(self, text: str, rules: Rules | None) -> list[Span]:
        if not text.strip():
            return []
        plain = _stand_ins(text)
        if self._language not in UNSPACED_LANGUAGES:
            plain = _LONG_RUN.sub(lambda run: "x" * len(run[0]), plain)
        apart: list[Span] = []
        for pattern in filter(None, [_APART, rules.single_words if rules else None]):
            if matches := [match.span() for match in pattern.finditer(plain)]:
                apart += matches
                plain = pattern.sub(lambda match: " " * len(match[0]), plain)
        spans: list[Span] = []
        for part in _PART.finditer(plain):
            with _TOKENIZING:
                found = ((part.start() + t.idx, len(t)) for t in self._spacy()(part[0]))
                spans += [(start, start + size) for start, size in found if plain[start] != " "]
        spans = _join_unbroken(text, sorted(spans + apart) if apart else spans, rules)
        return _with_stop_apart(text, self._join_hyphens(text, spans, rules))

    def _join_hyphens(self, text: str, spans: list[Span], rules: Rules | None) -> list[Span]:
        joined: list[Span] = []
        for start, end in spans:
            if len(joined) > 1 and text[start].isalnum() and joined[-1] == (start - 1, start):
                left_start, left_end = joined[-2]
                left = text[left_start:left_end]
                touching = left_end == start - 1 and text[left_end] == "-" and left[-1].isalnum()
                prefix = rules and left.lower() in rules.prefixes
                if touching and (prefix or not self._split_hyphens):
                    start = left_start
                    del joined[-2:]
            # spaCy leaves the hyphen of "cheap- but good" on its word.
            if text[end - 1] == "-" and self._split_hyphens and text[start : end - 1].isalpha():
                joined.append((start, end - 1))
                start = end - 1
            joined.append((start, end))
        return joined

    def _spacy(self) -> Any:
        if self._tokenizer is None or len(self._tokenizer.vocab) > _REMEMBERED_WORDS:
            import spacy  # slow to import, and given tokens do not need it

            chinese = self._language == "zh"
            config = {"nlp": {"tokenizer": {"segmenter": "jieba"}}} if chinese else {}
            # A language's own vocabulary finds each word's shape, prefix and so on, which is slow.
            bare = spacy.vocab.Vocab()
            try:
                self._tokenizer = spacy.blank(self._language, vocab=bare, config=config).tokenizer
            except ImportError as error:
                remedy = "Run 'pip install jieba'" if chinese else f"{error} Install what it lacks"
                raise SegmentationError(
                    f"Raw text in the language {self._language!r} cannot be split into words. "
                    f"{remedy}, or give 'tokens'."
                ) from error
        return self._tokenizer


def _stand_ins(text: str) -> str:
    """Text that spaCy splits well. Each stand-in has the length of what it replaces."""
    plain = text.replace("\n", " ")
    if not text.isascii():
        plain = _COMBINING.sub("x", plain.translate(STRAIGHT_QUOTES))
    return _SHOUTED_CLITIC.sub(lambda word: word[0].lower(), ODD_APOSTROPHE.sub("'", plain))


def _with_stop_apart(text: str, spans: list[Span]) -> list[Span]:
    """At a sentence's end, the dot of `plan B.` is no part of the letter."""
    start, end = spans[-1] if len(spans) > 1 else (0, 0)
    if end - start == 2 and text[start].isalpha() and text[start + 1] == ".":
        return [*spans[:-1], (start, start + 1), (start + 1, end)]
    return spans


def _join_unbroken(text: str, spans: list[Span], rules: Rules | None) -> list[Span]:
    inside = {i for run in _UNBROKEN.finditer(text) for i in range(run.start() + 1, run.end())}
    if rules:
        for match in _ABBREVIATION.finditer(text):
            word, following = match.groups()
            numbered = following.isdigit() and word.istitle() and word.lower() in rules.numbered
            if numbered or word in rules.citing or is_leading_abbreviation(word, rules):
                inside.add(match.end(1))
    joined: list[Span] = []
    for start, end in spans:
        if start in inside and joined:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
