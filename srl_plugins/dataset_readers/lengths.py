"""How long an instance is, for batching."""

from allennlp.data import Instance


def word_count(instance: Instance) -> int:
    return len(instance["tokens"])


def wordpiece_count(instance: Instance) -> int:
    """For an indexed instance; its word count if no indexer makes wordpieces."""
    lengths = instance["tokens"].get_padding_lengths()
    pieces = [length for key, length in lengths.items() if key.endswith("piece_ids")]
    return max(pieces, default=word_count(instance))
