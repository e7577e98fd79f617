"""Batches of sentences of similar length."""

import random
from collections.abc import Iterable, Sequence
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import BatchSampler, Instance

from srl_plugins.structures.batching import group_under_budget


@BatchSampler.register("srl_budget")
class BudgetSampler(BatchSampler):
    """Length-bucketed batches whose padded size is within a budget, in a new order each epoch.

    Unlike AllenNLP's `max_tokens_sampler`, it can count wordpieces, which is what a pretrained
    encoder's time depends on, and it makes the same number of batches in every epoch, which is what
    a learning-rate schedule relies on.

    Args:
        max_words, max_wordpieces: the size of a batch, padding included. Give one of the two.
        max_sentences: a further limit on a batch.
    """

    def __init__(
        self,
        max_words: Optional[int] = None,
        max_wordpieces: Optional[int] = None,
        max_sentences: Optional[int] = None,
    ) -> None:
        budget = max_words or max_wordpieces
        if not budget or (max_words and max_wordpieces):
            raise ConfigurationError(
                "srl_budget needs exactly one of max_words and max_wordpieces."
            )
        self._budget = budget
        self._length = word_count if max_words else wordpiece_count
        self._max_sentences = max_sentences

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterable[list[int]]:
        batches = self._group(instances, random.sample(range(len(instances)), len(instances)))
        random.shuffle(batches)
        return batches

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        return len(self._group(instances, range(len(instances))))

    def _group(self, instances: Sequence[Instance], order: Iterable[int]) -> list[list[int]]:
        lengths = [self._length(instance) for instance in instances]
        by_length = sorted(order, key=lengths.__getitem__)
        return group_under_budget(by_length, lengths, self._budget, self._max_sentences)


def word_count(instance: Instance) -> int:
    return len(instance["tokens"])


def wordpiece_count(instance: Instance) -> int:
    """For an indexed instance; its word count if no indexer makes wordpieces."""
    lengths = instance["tokens"].get_padding_lengths()
    pieces = [length for key, length in lengths.items() if key.endswith("piece_ids")]
    return max(pieces, default=word_count(instance))
