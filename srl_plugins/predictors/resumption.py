"""`allennlp predict --resume`: going on with an output file that a killed job left."""

import json
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, Optional, TypeVar

from allennlp.common.checks import ConfigurationError
from allennlp.predictors import Predictor

from srl_plugins.corpus.files import COMPRESSED_SUFFIXES, open_file, replacing
from srl_plugins.predictors.json_predictor import FramesPredictor

logger = logging.getLogger(__name__)

Input = TypeVar("Input")
_END: Any = object()
_FILLED = {"verbs", "sentences", "predicates"}
# What follows depends on the model, and what comes before on the input alone.
_FIRST_FRAMES = re.compile(rb'(?<=[^\\]"verbs": \[)')
_REPLAYED_LINES, _REPLAYED_BYTES = 64, 500_000
_ROUNDING, _TIPPED_SHARE = 0.01, 0.1


def unanswered(
    inputs: Iterator[Input],
    output_file: str,
    predictor: Optional[Predictor] = None,
    replay: Callable[[list[Input]], list[Any]] | None = None,
) -> Iterator[Input]:
    """Skips an input for each whole line of the output, and cuts off an unfinished last line.

    The file is changed only if every line, the unfinished one too, is what its input would give.
    With `replay`, which labels inputs, the first lines must also have the frames that it gives.
    """
    path = Path(output_file)
    if not path.is_file():
        return inputs
    size = answered = sampled = 0
    sample: list[tuple[Input, bytes]] = []
    for line in _lines(path):
        item = next(inputs, _END)
        if line.endswith(b"\n"):
            fits = item is not _END and _answers(line, item, predictor)
            size += len(line)
            if (
                len(sample) < _REPLAYED_LINES
                and sampled < _REPLAYED_BYTES
                and b'"error"' not in line
            ):
                sample.append((item, line))
                sampled += len(line)
        else:
            inputs = chain([] if item is _END else [item], inputs)
            fits = _starts_answer(line.rstrip(b"\0"), item, predictor)  # a crash can leave zeros
        if not fits:
            raise ConfigurationError(
                f"{output_file}, line {answered + 1}: this is not the answer to input "
                f"{answered + 1}. --resume needs the input that the file was made from."
            )
        answered += line.endswith(b"\n")
    if replay and predictor and sample:
        records = map(predictor.dump_line, replay([item for item, _ in sample]))
        if not _agree([json.loads(line) for _, line in sample], list(map(json.loads, records))):
            raise ConfigurationError(
                f"{output_file} was begun with another model or other options: its first lines "
                "are not what these give. Go on with those, or choose another output."
            )
    _keep(path, answered, size)
    logger.info("%s already answers %d inputs.", output_file, answered)
    return inputs


def _agree(stored: list[Any], fresh: list[Any]) -> bool:
    """Rounding depends on the batch and the processor, and may even tip a label now and then."""
    pairs = [pair for records in zip(stored, fresh, strict=True) for pair in _parts(*records)]
    scored = [(old, new) for old, new in pairs if old != new or '"score"' in json.dumps(old)]
    return sum(not _is_close(*pair) for pair in scored) <= _TIPPED_SHARE * len(scored)


def _parts(old: Any, new: Any) -> Iterator[tuple[Any, Any]]:
    return zip_longest(old.get("sentences", [old]), new.get("sentences", [new]))


def _is_close(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_is_close(old[key], new[key]) for key in old.keys() & new.keys())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_is_close, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) <= _ROUNDING
    return bool(old == new)


def _lines(path: Path) -> Iterator[bytes]:
    with suppress(EOFError), open_file(path) as file:  # a compressed stream was cut
        yield from file


def _keep(path: Path, lines: int, size: int) -> None:
    if path.suffix in COMPRESSED_SUFFIXES:
        with replacing(path) as staged, open_file(staged, "wb") as copy:
            copy.writelines(islice(_lines(path), lines))
    else:
        with path.open("r+b") as file:
            file.truncate(size)


def _answers(line: bytes, item: Any, predictor: Optional[Predictor]) -> bool:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return False
    if not isinstance(record, dict):
        return False
    if isinstance(predictor, FramesPredictor):
        return _is_filled_in(record, predictor.blank_record(item), item)
    # Another predictor's records can be told only by an id or by their words.
    if not isinstance(item, dict):
        item = {"tokens": list(item["tokens"])} if "tokens" in getattr(item, "fields", ()) else {}
    text = item.get("tokens") or [item.get("sentence") or item.get("text") or ""]
    checks = {
        "id": record.get("id") == item.get("id"),
        "words": _unspaced(record.get("words")) == _unspaced(text),
    }
    made = [same for key, same in checks.items() if key in record]
    return bool(made) and all(made)


def _is_filled_in(record: Any, blank: dict[str, Any], item: Any) -> bool:
    """Whether a record is the input's blank one with frames, whose text is the input's."""
    try:
        same = (
            json.dumps(record[key]) == json.dumps(blank[key])
            for key in (blank.keys() & record.keys() | {"words"} & blank.keys()) - _FILLED
        )
        if not all(same) or any(
            (key in record) != (key in blank) for key in ("id", "error", "sentences")
        ):
            return False
        if "sentences" in blank:
            pairs = zip(record["sentences"], blank["sentences"], strict=True)
            return all(_is_filled_in(*pair, item) for pair in pairs)
        found = [verb["index"] for verb in record["verbs"]]
        text = isinstance(item, dict) and (item.get("sentence") or item.get("text"))
        return found == blank.get("predicates", found) and all(
            text[own["char_start"] : own["char_end"]] == own["text"]
            if text
            else "char_end" not in own
            for verb in record["verbs"]
            for own in verb["arguments"]
        )
    except (LookupError, TypeError, ValueError):
        return False


def _starts_answer(fragment: bytes, item: Any, predictor: Optional[Predictor]) -> bool:
    if not fragment or item is _END:
        return not fragment
    if isinstance(predictor, FramesPredictor):
        start = _FIRST_FRAMES.split(predictor.dump_line(predictor.blank_record(item)).encode())[0]
        return start.startswith(fragment) or fragment.startswith(start)
    try:
        json.loads(fragment)
    except ValueError:
        return fragment.startswith(b"{")
    return _answers(fragment, item, predictor)


def _unspaced(words: Any) -> str:
    return "".join("".join(map(str, words)).split()) if isinstance(words, list) else ""
