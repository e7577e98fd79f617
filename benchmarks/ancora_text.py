"""Raw text rebuilt from AnCora, which keeps only the words."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from more_itertools import chunked, split_after

from benchmarks.prose import PUNCTUATED
from srl_plugins.corpus import Sentence, read_corpus
from srl_plugins.text.edits import Span

_OPENING, _CLOSING = frozenset("¿¡(["), frozenset([*".,;:?!)]", "..."])
# How the marks that come in pairs are printed, where they open and where they close.
_TYPED = {'"': '""', "'": "''", "-": "--"}
_TYPESET = {'"': "«»", "'": "‘’", "-": "——"}
_SENTENCES_IN_A_PASSAGE = 10


class Paragraph(NamedTuple):
    """A text, and the places of each sentence's words."""

    text: str
    sentences: list[list[Span]]

    @property
    def sentence_texts(self) -> list[str]:
        return [self.text[spans[0][0] : spans[-1][1]] for spans in self.sentences]


def read_split(folder: Path, split: str) -> list[Sentence]:
    """`folder` is what `allennlp srl-prepare ancora` wrote."""
    return list(read_corpus(folder / f"es_ancora-{split}.conll05"))


def paragraphs(sentences: Sequence[Sentence]) -> Iterator[Paragraph]:
    """Runs of ten sentences, cut after each that has no stop. Every other run has « » and —."""
    for number, run in enumerate(chunked((s.words for s in sentences), _SENTENCES_IN_A_PASSAGE)):
        for part in split_after(run, lambda words: not PUNCTUATED.search("".join(words[-4:]))):
            yield _paragraph(part, _TYPESET if number % 2 else _TYPED)


def _paragraph(sentences: Sequence[Sequence[str]], pairs: dict[str, str]) -> Paragraph:
    text, places = "", []
    opened: set[str] = set()
    for words in sentences:
        spans, after_opening = [], not text
        opened.discard("-")
        for place, word in enumerate(words):
            opens, closes = word in _OPENING, word in _CLOSING
            if word in pairs:
                is_last = place + 1 == len(words) or words[place + 1] in _CLOSING
                closes = place > 0 and (word in opened or is_last)
                opens = not closes
                # The dash that begins a turn in a dialogue is never closed.
                opened = opened | {word} if opens and (place or word != "-") else opened - {word}
                word = pairs[word][closes]
            text += "" if after_opening or (closes and place) else " "
            spans.append((len(text), len(text) + len(word)))
            text, after_opening = text + word, opens
        places.append(spans)
    return Paragraph(text, places)
