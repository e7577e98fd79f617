"""The sentences of unlabelled documents, in an order whose every start is a fair sample."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from more_itertools import interleave_longest

from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.files import read_text
from srl_plugins.corpus.overlap import HeldOutText
from srl_plugins.text.conventions import Conventions
from srl_plugins.text.segmentation import Segmenter

# Shorter ones are mostly page numbers, and longer ones tables or lists that were not split.
_LENGTHS = range(3, 81)
_LEAST_SHARE_OF_WORDS = 0.5


def read_documents(path: Path, skipped_ids: Sequence[str] = ()) -> Iterator[str]:
    """The `text` of each JSON line, unless its `id` starts with one of `skipped_ids`."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            record["text"].encode("utf-8")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            example = '{"id": "a", "text": "Owls hunt mice."}'
            raise CorpusError(f"{path}, line {number}: not a document such as {example}") from None
        if not str(record.get("id", "")).startswith(tuple(skipped_ids)):
            yield record["text"]


def sample_order(
    files: Sequence[Sequence[str]], language: str, conventions: Conventions, held_out: HeldOutText
) -> Iterator[Sentence]:
    """Each distinct sentence of the files' documents once.

    The files take turns, so a small genre counts as much as a large one for as long as it lasts.
    """
    segmenter, seen = Segmenter(language, conventions.split_hyphens), set()

    def shuffled(documents: Sequence[str]) -> list[tuple[str, ...]]:
        sentences = [
            tuple(conventions.spell(clean.text, *span) for span in spans)
            for clean, found in map(segmenter.split, documents)
            for spans in found
            if len(spans) in _LENGTHS
        ]
        random.Random(0).shuffle(sentences)
        return sentences

    for words in interleave_longest(*map(shuffled, files)):
        is_prose = sum(word[0].isalpha() for word in words) >= _LEAST_SHARE_OF_WORDS * len(words)
        if is_prose and words not in seen and not held_out.overlaps(Sentence(words)):
            seen.add(words)
            yield Sentence(words)
