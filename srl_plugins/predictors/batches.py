"""Cutting a stream of inputs into batches that take bounded memory."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

Input = TypeVar("Input")

# A batch's results take about 300 bytes for each character of its text.
MAX_BATCH_CHARACTERS = 200_000


def input_characters(item: Any) -> int:
    values = item.values() if isinstance(item, dict) else [item]
    parts = chain(*(value if isinstance(value, list | tuple) else [value] for value in values))
    return sum(len(part) + 1 for part in parts if isinstance(part, str))


def input_batches(
    inputs: Iterable[Input], size: int, length: Callable[[Input], int] = input_characters
) -> Iterator[list[Input]]:
    """At most `size` inputs each, and fewer if they are long.

    A full batch is given out before the next input is read, since its sender may be waiting.
    """
    batch, characters = [], 0
    for item in inputs:
        batch.append(item)
        characters += length(item)
        if len(batch) == size or characters >= MAX_BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
