"""Finding the words that a person has typed or copied among a sentence's words."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate

# The first word, and the one after the last.
WordSpan = tuple[int, int]

# Quotation marks and dashes are made plain, and invisible characters dropped.
_PLAIN_MARKS = str.maketrans("“”„‘’–—", '"""\'\'--', "\xad\u200b\u200e\u200f\u2060\ufeff")


def typing_key(text: str) -> str:
    """The same for two texts that differ only in case, spaces, or the shape of their marks."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())


class WordSearch:
    """Matches whole words only."""

    def __init__(self, words: Sequence[str]) -> None:
        keys = list(map(typing_key, words))
        self._words, self._text = words, "".join(keys)
        bounds = list(accumulate(map(len, keys), initial=0))
        self._starts = {bounds[word]: word for word, key in enumerate(keys) if key}
        self._ends = {bounds[word + 1]: word + 1 for word, key in enumerate(keys) if key}

    def find(self, text: str) -> list[WordSpan]:
        """Every run of words that spells `text`."""
        key = typing_key(text)
        return [
            (first, self._ends[place + len(key)])
            for place, first in self._starts.items()
            if key and self._text.startswith(key, place) and place + len(key) in self._ends
        ]

    def in_same_case(self, spans: Sequence[WordSpan], text: str) -> list[WordSpan]:
        """Those of the spans that have the text's capitals too, or all if none has."""
        letters = "".join(text.split())
        same = [span for span in spans if "".join(self._words[slice(*span)]) == letters]
        return same or list(spans)
