"""Errors in sentence breaks, on paragraphs made from a treebank's sentences."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from more_itertools import split_after

from benchmarks.prose import PUNCTUATED
from benchmarks.setting import Setting
from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats import conllu
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.reports.rendering import Table
from srl_plugins.text.segmentation import Segmenter


def errors(setting: Setting) -> Iterator[Table]:
    rows, segmenter = [], Segmenter("en")
    treebanks = {"EWT dev": setting.treebank("dev")}
    if gum := os.environ.get("SRL_GUM"):  # its UD files; the Stanford ones lack the raw text
        treebanks["GUM"] = gum
    for name, location in treebanks.items():
        for genre, texts in sorted(by_genre(read_location(location)).items()):
            counts = [count_breaks(paragraph, segmenter) for paragraph in paragraphs(texts)]
            rows.append([name, genre, *map(sum, zip(*counts, strict=True))])
    yield Table("Sentence breaks", ["", "genre", "true", "false", "missed"], rows, names=2)


def by_genre(sentences: Iterable[Sentence]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for sentence in sentences:
        name = (conllu.comment(sentence, "sent_id") or "").removeprefix("GUM_")
        texts[re.split("[-_]", name)[0]].append(conllu.comment(sentence, "text") or "")
    return texts


def paragraphs(texts: Iterable[str]) -> Iterator[list[str]]:
    """The treebanks mark none, so one ends after each heading or other unpunctuated sentence."""
    return split_after(texts, lambda text: not PUNCTUATED.search(text))


def count_breaks(paragraph: list[str], segmenter: Segmenter) -> tuple[int, int, int]:
    """The true breaks within it, the false ones, and the missed ones."""
    true = {0, *accumulate(len(text) + 1 for text in paragraph[:-1])}
    found = {spans[0][0] for spans in segmenter.sentences(" ".join(paragraph))}
    return len(true) - 1, len(found - true), len(true - found)
