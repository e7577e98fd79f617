"""The JSON lines of He et al. 2018 and Xia et al. 2020: one document a line.

`sentences` holds lists of words. `srl` holds, for each sentence, `[predicate, start, end, label]`
with the end included and positions that run over the whole document. There are no senses.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.roles import Spelling, are_short, long_role, short_role
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source

NAME = "jsonlines"


def fitting_lines(block: Block) -> int:
    return sum(line.startswith("{") and '"sentences"' in line for line in block.lines)


def parse(block: Block) -> list[Sentence]:
    return parse_lines(block, _document)


def parse_lines(
    block: Block, read: Callable[[Any, str, int], Iterable[Sentence]]
) -> list[Sentence]:
    """`read` takes a line's value, file and number, and raises ValueError on a bad one."""
    sentences: list[Sentence] = []
    for offset, line in enumerate(block.lines):
        try:
            value = json.loads(line)
            if "\\u" in line:  # an escape can spell half a character, which no file can hold
                json.dumps(value, ensure_ascii=False).encode("utf-8")
            sentences += read(value, block.path, block.line + offset)
        except json.JSONDecodeError as error:
            raise block.error(offset, f"not JSON ({error.msg}, column {error.colno})") from None
        except (ValueError, RecursionError) as error:
            raise block.error(offset, str(error)) from None
    return sentences


def render(sentence: Sentence, spell: Spelling | None = None) -> str:
    source = sentence.source
    own = source if source and source.format == NAME else None
    spell = spell or short_role
    document: dict[str, Any] = {
        "doc_key": own.lines[0] if own else "",
        "sentences": [sentence.words],
    }
    if sentence.frames is not None:
        document["srl"] = [
            [
                [frame.predicate, piece.start, piece.end - 1, spell(piece.role)]
                for frame in sentence.frames
                for piece in frame.pieces
            ]
        ]
    return json.dumps(document, ensure_ascii=False) + "\n"


def _document(document: Any, path: str, line: int) -> Iterator[Sentence]:
    sentences = document.get("sentences") if isinstance(document, dict) else None
    if not isinstance(sentences, list) or not all(
        isinstance(words, list) and all(isinstance(word, str) for word in words)
        for words in sentences
    ):
        raise ValueError("'sentences' must be a list of lists of words")
    annotations = document.get("srl")
    if annotations is None:
        annotations = [None] * len(sentences)
    if not isinstance(annotations, list) or len(annotations) != len(sentences):
        raise ValueError(f"'srl' must hold a list for each of the {len(sentences)} sentences")
    first = 0
    for part, (words, tuples) in enumerate(zip(sentences, annotations, strict=True)):
        frames = None if tuples is None else _frames(tuples, range(first, first + len(words)))
        short = are_short(label for *_, label in tuples or ())
        source = Source(NAME, path, line, (str(document.get("doc_key", "")),), short, part)
        yield Sentence(tuple(words), frames, labelled=frames is not None, source=source)
        first += len(words)


def _frames(tuples: Any, positions: range) -> tuple[Frame, ...]:
    pieces = defaultdict(list)
    first = positions.start
    for entry in tuples if isinstance(tuples, list) else [tuples]:
        match entry:
            case [int(predicate), int(start), int(end), str(label)] if label and start <= end:
                if not all(position in positions for position in (predicate, start, end)):
                    raise ValueError(
                        f"{entry} lies outside its sentence, which is words {first} to "
                        f"{positions.stop - 1} of the document"
                    )
                piece = Argument(start - first, end + 1 - first, long_role(label))
                pieces[predicate - first].append(piece)
            case _:
                raise ValueError(f"{entry} in 'srl' is not [predicate, start, end, label]")
    return tuple(Frame.of_pieces(*entry) for entry in sorted(pieces.items()))
