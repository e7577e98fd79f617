"""Recognising a sentence in another corpus, whatever its tokenization and escapes."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from srl_plugins.corpus.sentence import Sentence

_ESCAPE = re.compile(r"-[lr][rsca]b-|&(?:amp|lt|gt|quot);")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def fingerprint(sentence: Sentence) -> str:
    """A hash of the letters and digits alone: corpora differ in spaces, quotes and brackets."""
    text = unicodedata.normalize("NFKC", "".join(sentence.words)).casefold()
    letters = _NOT_ALPHANUMERIC.sub("", _ESCAPE.sub("", text))
    return hashlib.blake2b(letters.encode(errors="replace"), digest_size=8).hexdigest()


def fingerprints(sentences: Iterable[Sentence]) -> set[str]:
    return set(map(fingerprint, sentences))
