"""Recognising a sentence in another corpus, whatever its tokenization and escapes."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator

from srl_plugins.corpus.sentence import Sentence

_ESCAPE = re.compile(r"-[lr][rsca]b-|&(?:amp|lt|gt|quot);")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SHARED_WORDS = 8


def fingerprint(sentence: Sentence) -> str:
    """A hash of the letters and digits alone: corpora differ in spaces, quotes and brackets."""
    text = unicodedata.normalize("NFKC", "".join(sentence.words)).casefold()
    letters = _NOT_ALPHANUMERIC.sub("", _ESCAPE.sub("", text))
    return hashlib.blake2b(letters.encode(errors="replace"), digest_size=8).hexdigest()


def fingerprints(sentences: Iterable[Sentence]) -> set[str]:
    return set(map(fingerprint, sentences))


class HeldOutText:
    """Dev and test sentences, which no other training data may quote."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._runs = {run for sentence in sentences for run in _runs(sentence)}

    def overlaps(self, sentence: Sentence) -> bool:
        """Whether it shares eight words in a row with one, or equals a shorter one."""
        return not self._runs.isdisjoint(_runs(sentence))


def _runs(sentence: Sentence) -> Iterator[str]:
    text = _ESCAPE.sub("", " ".join(sentence.words).casefold())
    words = _NOT_ALPHANUMERIC.sub(" ", text).split()
    for start in range(max(1, len(words) - _SHARED_WORDS + 1)):
        yield " ".join(words[start : start + _SHARED_WORDS])
