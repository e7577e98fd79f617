"""Running a model over any number of sentences, in batches that fit in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Optional

import torch
from allennlp.data import Batch, Instance
from allennlp.nn.util import move_to_device
from more_itertools import chunked

from srl_plugins.corpus import Sentence
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.lengths import wordpiece_count
from srl_plugins.models.base import SentenceModel
from srl_plugins.structures.batching import group_under_budget

_SORTED_TOGETHER = 4096
_CPU_WORDPIECES, _GPU_WORDPIECES = 2048, 16384


def predict_sentences(
    model: SentenceModel,
    reader: SentenceReader,
    sentences: Sequence[Sentence],
    precision: Optional[str] = None,
    max_wordpieces: Optional[int] = None,
) -> Iterator[Optional[Sentence]]:
    """Each sentence's annotation, in order; None for one that alone exhausts the GPU's memory."""
    device = next(model.parameters()).device
    budget = max_wordpieces or (_CPU_WORDPIECES if device.type == "cpu" else _GPU_WORDPIECES)

    def run(instances: list[Instance]) -> Sequence[Optional[Sentence]]:
        try:
            tensors = move_to_device(Batch(instances).as_tensor_dict(), device)
            return model.predict(**tensors, precision=precision)
        except torch.OutOfMemoryError:
            pass  # the exception holds the failed batch's tensors, so the retry comes after it
        half = len(instances) // 2
        return [*run(instances[:half]), *run(instances[half:])] if half else [None]

    for chunk in chunked(sentences, _SORTED_TOGETHER):
        instances = [reader.text_to_instance(sentence) for sentence in chunk]
        for instance in instances:
            reader.apply_token_indexers(instance)
            instance.index_fields(model.vocab)
        order = [index for index, sentence in enumerate(chunk) if sentence.words]
        lengths = [wordpiece_count(instance) for instance in instances]
        results: list[Optional[Sentence]] = [replace(sentence, frames=()) for sentence in chunk]
        for group in group_under_budget(sorted(order, key=lengths.__getitem__), lengths, budget):
            for index, result in zip(group, run([instances[i] for i in group]), strict=True):
                results[index] = result
        yield from results
