"""Running a model over any number of sentences, in batches that fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Optional

import torch
from allennlp.nn.util import move_to_device
from more_itertools import chunked

from srl_plugins.corpus import Sentence
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.indexed_sentences import IndexedSentences
from srl_plugins.models.base import SentenceModel
from srl_plugins.structures.batching import group_under_budget, split_wasteful

_SORTED_TOGETHER = 4096
_CPU_WORDPIECES, _GPU_WORDPIECES = 2048, 16384
# What a batch costs whatever its size, in padded wordpieces.
_CPU_BATCH_COST = 120


def predict_sentences(
    model: SentenceModel,
    reader: SentenceReader,
    sentences: Sequence[Sentence],
    precision: Optional[str] = None,
    max_wordpieces: Optional[int] = None,
    teaches: bool = False,
) -> Iterator[Optional[Sentence]]:
    """Each sentence's annotation, in order; None for one that alone exhausts the GPU's memory."""
    device = next(model.parameters()).device
    budget = max_wordpieces or (_CPU_WORDPIECES if device.type == "cpu" else _GPU_WORDPIECES)

    def run(
        chunk: list[Sentence], indexed: IndexedSentences, rows: list[int]
    ) -> Sequence[Optional[Sentence]]:
        try:
            tokens = move_to_device(indexed.tensors(rows), device)
            predict = partial(model.predict, teaches=True) if teaches else model.predict
            return predict(tokens, [chunk[row] for row in rows], precision)
        except torch.OutOfMemoryError:
            pass  # the exception holds the failed batch's tensors, so the retry comes after it
        half = len(rows) // 2
        if not half:
            return [None]
        return [*run(chunk, indexed, rows[:half]), *run(chunk, indexed, rows[half:])]

    for chunk in chunked(sentences, _SORTED_TOGETHER):
        indexed = IndexedSentences(chunk, reader.token_indexers, model.vocab)
        lengths = indexed.lengths
        if model.skips_padding(precision):
            # Then it is the heads that pay for padding, and they count words.
            lengths = [
                max(4 * len(s.words) // 3, own // 2) for s, own in zip(chunk, lengths, strict=True)
            ]
        order = [row for row, sentence in enumerate(chunk) if sentence.words]
        order.sort(key=lengths.__getitem__)
        results: dict[int, Optional[Sentence]] = {}
        groups = group_under_budget(order, lengths, budget)
        if device.type == "cpu":
            groups = [
                own for group in groups for own in split_wasteful(group, lengths, _CPU_BATCH_COST)
            ]
        for rows in groups:
            results.update(zip(rows, run(chunk, indexed, rows), strict=True))
        for row, sentence in enumerate(chunk):
            yield results[row] if sentence.words else replace(sentence, frames=())
