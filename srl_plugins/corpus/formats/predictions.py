"""The output of `allennlp predict`, perhaps corrected since. It can be read, but not written.

A frame's roles are its `arguments` or, without that key, as in allennlp-models' output, its `tags`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from srl_plugins.corpus.files import Block, CorpusError
from srl_plugins.corpus.formats.bio import tagged_spans
from srl_plugins.corpus.formats.json_lines import parse_lines
from srl_plugins.corpus.roles import VERB_ROLES, Spelling, long_role
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source

NAME = "predictions"


def fitting_lines(block: Block) -> int:
    marks = '"verbs":', '"sentences": []'
    return sum(line[0] == "{" and any(mark in line for mark in marks) for line in block.lines)


def parse(block: Block) -> list[Sentence]:
    return parse_lines(block, _record)


def render(sentence: Sentence, spell: Spelling | None = None) -> str:
    raise CorpusError("Only the predictor writes this format.")


def _record(record: Any, path: str, line: int) -> Iterator[Sentence]:
    match record:
        case {"error": error}:
            raise ValueError(f"an error record ({error}) Mend its input, or delete the line.")
        case {"sentences": list(parts)}:
            pass
        case _:
            parts = [record]
    for part, sentence in enumerate(parts):
        match sentence:
            case {"error": error}:
                raise ValueError(
                    f"a sentence's error record ({error}) Mend its input, or delete it."
                )
            case {"words": list(words), "verbs": list(verbs)} if _are_strings(words):
                frames = {frame.predicate: frame for frame in (_frame(v, words) for v in verbs)}
            case _:
                raise ValueError("a prediction needs a list of 'words' and a list of 'verbs'")
        if len(frames) < len(verbs):
            raise ValueError("two of the 'verbs' have the same index")
        ordered = tuple(frames[predicate] for predicate in sorted(frames))
        yield Sentence(tuple(words), ordered, True, source=Source(NAME, path, line, part=part))


def _are_strings(items: list[Any]) -> bool:
    return all(isinstance(item, str) for item in items)


def _frame(verb: Any, words: list[str]) -> Frame:
    if not isinstance(verb, dict) or not isinstance(verb.get("roleset") or "", str):
        raise ValueError(f"{verb} is not a frame")
    tagged = _tagged_spans(verb["tags"], len(words)) if "tags" in verb else None
    index = verb.get("index", next((a.start for a in tagged or () if a.role == "V"), None))
    if not isinstance(index, int) or not 0 <= index < len(words):
        raise ValueError(
            f"the frame of {verb.get('verb')!r} needs its word's 'index', or a B-V tag"
        )
    if not isinstance(verb.get("arguments"), list):
        if tagged is None:
            raise ValueError(f"the frame of {words[index]!r} needs a list of 'arguments' or 'tags'")
        return Frame.of_pieces(index, tagged, verb.get("roleset"))
    arguments = [_argument(argument, len(words)) for argument in verb["arguments"]]
    if tagged is not None and not _agree(tagged, arguments):
        raise ValueError(
            f"the 'tags' and 'arguments' of {words[index]!r} disagree; delete the outdated key"
        )
    pieces = [span for span in tagged or () if span.role in VERB_ROLES]
    has_particle = sum(span.end - span.start for span in pieces) > 1
    frame = Frame.of_pieces(index, arguments + pieces * has_particle, verb.get("roleset"))
    form = "auxiliary" if verb.get("auxiliary") else _text(verb, "voice")
    return replace(frame, form=form, meaning=_text(verb, "meaning"))


def _text(record: dict[str, Any], key: str) -> str | None:
    return record[key] if isinstance(record.get(key), str) else None


def _argument(argument: Any, length: int) -> Argument:
    match argument:
        case {"role": str(role), "start": int(start), "end": int(end)}:
            if role and 0 <= start < end <= length:
                return Argument(
                    start, end, long_role(role), meaning=_text(argument, "role_meaning")
                )
    raise ValueError(f"{argument} needs a 'role', and a 'start' and 'end' within {length} words")


def _tagged_spans(tags: Any, length: int) -> list[Argument]:
    if not isinstance(tags, list) or len(tags) != length or not _are_strings(tags):
        raise ValueError(f"'tags' must hold one tag for each of the {length} words")
    return tagged_spans(tags)


def _agree(tagged: list[Argument], arguments: list[Argument]) -> bool:
    """Tags show every argument but those that overlap another."""
    return all(span.role in VERB_ROLES or span in arguments for span in tagged) and all(
        any(a.start < span.end and span.start < a.end for span in tagged) for a in arguments
    )
