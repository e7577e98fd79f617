"""Our own JSON lines, for what no corpus format can hold: examples, and a teacher's beliefs.

One sentence a line. Only `words` and `frames` are required, and a span is [start, end, role].

    {"words": [...], "tags": [...], "heads": [...], "relations": [...], "partial": true,
     "frames": [{"index": 1, "roleset": "sell.01", "spans": [[0, 1, "ARG0"], [1, 2, "V"]],
                 "is_example": true, "factual_score": 0.9,
                 "beliefs": {"spans": [[0, 1, "ARG0", 0.97]], "rolesets": {"sell.01": 1.0}}}]}

With `"rated": true`, a frame without a `factual_score` cannot be judged. With `"labelled": false`,
the frames only mark predicates, and say nothing of their arguments.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats.json_lines import parse_lines
from srl_plugins.corpus.roles import Spelling, long_role
from srl_plugins.corpus.sentence import Argument, Beliefs, Frame, Sentence, Source, Tree

NAME = "annotations"

_DIGITS = 3


def fitting_lines(block: Block) -> int:
    return sum(line[0] == "{" and '"frames":' in line for line in block.lines)


def parse(block: Block) -> list[Sentence]:
    return parse_lines(block, _sentence)


def render(sentence: Sentence, spell: Spelling | None = None) -> str:
    tree = sentence.tree
    optional = {
        "tags": sentence.tags,
        "heads": tree and tree.heads,
        "relations": tree and tree.relations,
        "partial": sentence.partial,
        "rated": sentence.rated,
    }
    frames = [_frame_json(frame, spell or long_role) for frame in sentence.frames or ()]
    present = {key: value for key, value in optional.items() if value}
    record: dict[str, Any] = {"words": sentence.words, **present, "frames": frames}
    if sentence.rated and not sentence.labelled:
        record["labelled"] = False
    return json.dumps(record, ensure_ascii=False) + "\n"


def _frame_json(frame: Frame, spell: Spelling) -> dict[str, Any]:
    record: dict[str, Any] = {
        "index": frame.predicate,
        "roleset": frame.roleset,
        "spans": [[span.start, span.end, spell(span.role)] for span in frame.pieces],
    }
    if frame.is_example:
        record["is_example"] = True
    if frame.factual_score is not None:
        record["factual_score"] = round(frame.factual_score, _DIGITS)
    if beliefs := frame.beliefs:
        record["beliefs"] = {
            "spans": [[a.start, a.end, a.role, round(a.score, _DIGITS)] for a in beliefs.arguments],
            "rolesets": {name: round(share, _DIGITS) for name, share in beliefs.rolesets},
        }
    return record


def _sentence(record: Any, path: str, line: int) -> Iterator[Sentence]:
    match record:
        case {"words": list(words), "frames": list(given)}:
            length = len(words)
        case _:
            raise ValueError("a sentence needs a list of 'words' and a list of 'frames'")
    frames = {frame.predicate: frame for frame in (_frame(own, length) for own in given)}
    if len(frames) < len(given):
        raise ValueError("two of the 'frames' have the same index")
    heads, relations = _column(record, "heads", int), _column(record, "relations", str)
    if len(heads) != len(relations) or not all(0 <= head <= length for head in heads):
        raise ValueError(f"'heads' must be from 0 to {length}, and come with 'relations'")
    yield Sentence(
        _column(record, "words", str),
        tuple(frames[predicate] for predicate in sorted(frames)),
        labelled=record.get("labelled") is not False,
        tree=Tree(heads, relations) if heads else None,
        source=Source(NAME, path, line),
        tags=_column(record, "tags", str | None),
        partial=bool(record.get("partial")),
        rated=bool(record.get("rated")),
    )


def _column(record: dict[str, Any], key: str, kind: Any) -> tuple[Any, ...]:
    if (cells := record.get(key)) is None:
        return ()
    fits = isinstance(cells, list) and len(cells) == len(record["words"])
    if not fits or not all(isinstance(cell, kind) for cell in cells):
        raise ValueError(f"'{key}' must hold one value of the right type for each word")
    return tuple(cells)


def _frame(record: Any, length: int) -> Frame:
    match record:
        case {"index": int(index), "spans": list(spans)} if 0 <= index < length:
            roleset = record.get("roleset")
        case _:
            raise ValueError(f"a frame needs 'spans', and an 'index' within {length} words")
    if not isinstance(roleset, str | None):
        raise ValueError(f"the roleset {roleset} is not a string")
    frame = Frame.of_pieces(index, (_span(span, length) for span in spans), roleset)
    beliefs = _beliefs(record["beliefs"], length) if "beliefs" in record else None
    if not ((factual_score := record.get("factual_score")) is None or _is_share(factual_score)):
        raise ValueError(f"the factual_score {factual_score} is not from 0 to 1")
    is_example = bool(record.get("is_example"))
    return replace(frame, is_example=is_example, beliefs=beliefs, factual_score=factual_score)


def _beliefs(record: Any, length: int) -> Beliefs:
    match record:
        case {"spans": list(spans), "rolesets": dict(shares)} if all(
            map(_is_share, shares.values())
        ):
            return Beliefs(tuple(_span(span, length) for span in spans), tuple(shares.items()))
    raise ValueError("'beliefs' needs 'spans', and 'rolesets' with their probabilities")


def _span(values: Any, length: int) -> Argument:
    match values:
        case [int(start), int(end), str(role), *score] if role and 0 <= start < end <= length:
            if len(score) <= 1 and all(map(_is_share, score)):
                return Argument(start, end, long_role(role), *score)
    raise ValueError(f"{values} is not [start, end, role] within {length} words")


def _is_share(value: Any) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 1
