"""Running a model over any number of sentences, in batches that fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from typing import Optional

import torch
from allennlp.data import TextFieldTensors
from more_itertools import chunked

from srl_plugins.corpus import Sentence
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.indexed_sentences import IndexedSentences
from srl_plugins.models.base import SentenceModel
from srl_plugins.modules.inference.threads import map_in_lanes
from srl_plugins.structures.batching import group_under_budget, split_by_padding, split_wasteful

_SORTED_TOGETHER = 4096
_CPU_WORDPIECES, _GPU_WORDPIECES = 2048, 16384
# What a batch costs whatever its size, in padded wordpieces.
_CPU_BATCH_COST = 120
# A GPU's batch may be padded by this share of its content, or by this many places.
_GPU_PADDING = 0.2, 128

Prediction = Optional[Sentence]


def predict_sentences(
    model: SentenceModel,
    reader: SentenceReader,
    sentences: Sequence[Sentence],
    precision: Optional[str] = None,
    max_wordpieces: Optional[int] = None,
    teaches: bool = False,
) -> Iterator[Prediction]:
    """Each sentence's annotation, in order; None for one that alone exhausts the GPU's memory."""
    for chunk in chunked(sentences, _SORTED_TOGETHER):
        results = predict_unordered(model, reader, chunk, precision, max_wordpieces, teaches)
        yield from map(itemgetter(1), sorted(results, key=itemgetter(0)))


def predict_unordered(
    model: SentenceModel,
    reader: SentenceReader,
    sentences: Sequence[Sentence],
    precision: Optional[str] = None,
    max_wordpieces: Optional[int] = None,
    teaches: bool = False,
) -> Iterator[tuple[int, Prediction]]:
    """Yields (index, annotation) as batches finish. A GPU works while the caller uses them."""
    for start in range(0, len(sentences), _SORTED_TOGETHER):
        chunk = sentences[start : start + _SORTED_TOGETHER]
        indexed = IndexedSentences(chunk, reader.token_indexers, model.vocab)
        job = _Job(model, chunk, indexed, precision, teaches)
        for row, sentence in enumerate(chunk):
            if not sentence.words:
                yield start + row, replace(sentence, frames=())
        for rows, results in job.finished(job.batches(max_wordpieces)):
            yield from zip((start + row for row in rows), results, strict=True)


@dataclass(frozen=True)
class _Job:
    model: SentenceModel
    sentences: Sequence[Sentence]
    indexed: IndexedSentences
    precision: Optional[str]
    teaches: bool

    @property
    def is_on_cpu(self) -> bool:
        return self.model.device.type == "cpu"

    def batches(self, max_wordpieces: Optional[int]) -> list[list[int]]:
        lengths = self.indexed.lengths
        if self.model.skips_padding(self.precision):
            # Then it is the heads that pay for padding, and they count words.
            pairs = zip(self.sentences, lengths, strict=True)
            lengths = [max(4 * len(sentence.words) // 3, pieces // 2) for sentence, pieces in pairs]
        order = [row for row, sentence in enumerate(self.sentences) if sentence.words]
        order.sort(key=lengths.__getitem__)
        if self.is_on_cpu:
            groups = group_under_budget(order, lengths, max_wordpieces or _CPU_WORDPIECES)
            return [
                rows for group in groups for rows in split_wasteful(group, lengths, _CPU_BATCH_COST)
            ]
        # The encoder pays for padded wordpieces, and the heads for padded words.
        words = [len(sentence.words) for sentence in self.sentences]
        groups = [
            rows
            for group in split_by_padding(order, lengths, *_GPU_PADDING)
            for rows in split_by_padding(sorted(group, key=words.__getitem__), words, *_GPU_PADDING)
        ]
        budget = max_wordpieces or _GPU_WORDPIECES
        return [rows for group in groups for rows in group_under_budget(group, lengths, budget)]

    def finished(
        self, batches: list[list[int]]
    ) -> Iterator[tuple[list[int], Sequence[Prediction]]]:
        if self.is_on_cpu:
            # The quick ones come last, so that the lanes end together.
            batches = sorted(batches, key=lambda rows: -sum(self.indexed.lengths[r] for r in rows))
            yield from zip(batches, map_in_lanes(self._results, batches), strict=True)
            return
        done = None
        for rows in batches:
            tokens = self._begun(rows)
            if done:  # the caller uses these while the device encodes the next
                yield done
            done = rows, self._results(rows, tokens)
        if done:
            yield done

    def _begun(self, rows: list[int]) -> Optional[TextFieldTensors]:
        sentences = [self.sentences[row] for row in rows]
        try:
            return self.model.begin(
                self.indexed.tensors(rows), sentences, self.precision, self.teaches
            )
        except torch.OutOfMemoryError:
            return None

    def _results(
        self, rows: list[int], tokens: Optional[TextFieldTensors] = None
    ) -> Sequence[Prediction]:
        predict = partial(self.model.predict, teaches=True) if self.teaches else self.model.predict
        try:
            sentences = [self.sentences[row] for row in rows]
            return predict(tokens or self.indexed.tensors(rows), sentences, self.precision)
        except torch.OutOfMemoryError:
            pass  # the exception holds the failed batch's tensors, so the retry comes after it
        half = len(rows) // 2
        return [*self._results(rows[:half]), *self._results(rows[half:])] if half else [None]
