"""`allennlp predict --resume`: going on with an output file that a killed job left."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from allennlp.common.checks import ConfigurationError

logger = logging.getLogger(__name__)

Input = TypeVar("Input")
_END: Any = object()


def unanswered(inputs: Iterator[Input], output_file: str) -> Iterator[Input]:
    """Skips an input for each whole line of the output, and cuts off an unfinished last line.

    The file is changed only if all of its records fit their inputs.
    """
    if not Path(output_file).is_file():
        return inputs
    with Path(output_file).open("r+b") as output:
        size = answered = 0
        for line in output:
            whole = line.endswith(b"\n")
            if not (_answers(line, next(inputs, _END)) if whole else line[:1] in b"{\0"):
                raise ConfigurationError(
                    f"{output_file}, line {answered + 1}: this is not the answer to input "
                    f"{answered + 1}. --resume needs the input that the file was made from."
                )
            if whole:
                size, answered = size + len(line), answered + 1
        output.truncate(size)
    logger.info("%s already answers %d inputs.", output_file, answered)
    return inputs


def _answers(line: bytes, item: Any) -> bool:
    """By the id and the words, as far as the two have them."""
    try:
        record = json.loads(line)
    except ValueError:
        return False
    if item is _END or not isinstance(record, dict):
        return False
    if not isinstance(item, dict):
        return True
    if "id" in record and record["id"] != item.get("id"):
        return False
    if "error" in record or "verbs" not in record:
        return True
    text = item.get("tokens") or [item.get("sentence") or ""]
    return _unspaced(record.get("words")) == _unspaced(text)


def _unspaced(words: Any) -> str:
    return "".join("".join(map(str, words)).split()) if isinstance(words, list) else ""
