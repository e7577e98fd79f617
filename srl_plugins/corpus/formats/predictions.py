"""The output of `allennlp predict`, perhaps corrected since. It can be read, but not written.

A frame's roles are its `arguments` or, without that key, as in allennlp-models' output, its `tags`.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from srl_plugins.corpus.files import Block, CorpusError
from srl_plugins.corpus.formats.bio import tagged_spans
from srl_plugins.corpus.formats.edited_spans import SpanFinder, described_spans
from srl_plugins.corpus.formats.json_lines import parse_lines
from srl_plugins.corpus.roles import VERB_ROLES, Spelling, long_role
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source

logger = logging.getLogger(__name__)

NAME = "predictions"

_WORDING_KEYS = ("text", "clean_text", "char_start", "char_end")
_REWORDED = (
    "%s: the 'description' of %r does not have the sentence's 'words', so its arguments are read "
    "from their 'start' and 'end' alone."
)
_DESCRIPTION_UNREAD = "%s: the 'description' of %r differs from its 'arguments', which are used."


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
                finder, where = SpanFinder(sentence), f"{path}, line {line}"
                frames = {f.predicate: f for f in (_frame(v, finder, where) for v in verbs)}
            case _:
                raise ValueError("a prediction needs a list of 'words' and a list of 'verbs'")
        if len(frames) < len(verbs):
            raise ValueError("two of the 'verbs' have the same index")
        ordered = tuple(frames[predicate] for predicate in sorted(frames))
        yield Sentence(tuple(words), ordered, True, source=Source(NAME, path, line, part=part))


def _are_strings(items: list[Any]) -> bool:
    return all(isinstance(item, str) for item in items)


def _frame(verb: Any, finder: SpanFinder, where: str) -> Frame:
    if not isinstance(verb, dict) or not isinstance(verb.get("roleset") or "", str):
        raise ValueError(f"{verb} is not a frame")
    words = finder.words
    tagged = _tagged_spans(verb["tags"], len(words)) if "tags" in verb else None
    index = verb.get("index", next((a.start for a in tagged or () if a.role == "V"), None))
    if not isinstance(index, int) or not 0 <= index < len(words):
        raise ValueError(
            f"the frame of {verb.get('verb')!r} needs its word's 'index', or a B-V tag"
        )
    if not isinstance(verb.get("arguments"), list):
        if tagged is None:
            raise ValueError(f"the frame of {words[index]!r} needs a list of 'arguments' or 'tags'")
        frame = Frame.of_pieces(index, tagged, verb.get("roleset"))
    else:
        arguments = _arguments(verb, index, tagged, finder, where)
        pieces = [span for span in tagged or () if span.role in VERB_ROLES]
        has_particle = sum(span.end - span.start for span in pieces) > 1
        is_predicates = any(span.start <= index < span.end for span in pieces)
        arguments += pieces * (has_particle and is_predicates)
        frame = Frame.of_pieces(index, arguments, verb.get("roleset"))
    form = "auxiliary" if verb.get("auxiliary") else _text(verb, "voice")
    return replace(frame, form=form, meaning=_text(verb, "meaning"))


def _arguments(
    verb: dict[str, Any], index: int, tagged: list[Argument] | None, finder: SpanFinder, where: str
) -> list[Argument]:
    """Of `tags` and `arguments`, the one that still agrees with the `description` is outdated."""
    word = finder.words[index]
    described = described_spans(verb.get("description"), finder.words)
    if "description" in verb and described is None:
        logger.warning(_REWORDED, where, word)
        given = [_without_wording(argument) for argument in verb["arguments"]]
    else:
        _check_predicate(verb, index, described, finder)
        given = verb["arguments"]
    arguments = [_argument(argument, finder, described) for argument in given]
    if tagged is None or _agree(tagged, arguments):
        if tagged is not None and described is not None and tagged != described:
            logger.warning(_DESCRIPTION_UNREAD, where, word)
        return arguments
    if tagged == described:
        return arguments
    if described is not None and _agree(described, arguments):
        return [span for span in tagged if span.role not in VERB_ROLES]
    raise ValueError(f"the 'tags' and 'arguments' of {word!r} disagree; delete the outdated key")


def _check_predicate(
    verb: dict[str, Any], index: int, described: list[Argument] | None, finder: SpanFinder
) -> None:
    word = finder.words[index]
    if "index" in verb and verb.get("verb", word) != word:
        raise ValueError(
            f"the 'verb' {verb['verb']!r} has the 'index' of {word!r}; make them agree"
        )
    is_unmoved = any(a.role == "V" and a.start <= index < a.end for a in described or ())
    if is_unmoved and finder.by_offsets(verb) not in (None, [(index, index + 1)]):
        raise ValueError(f"the offsets of the verb {word!r} are not those of its 'index'")


def _without_wording(argument: Any) -> Any:
    if not isinstance(argument, dict) or "start" not in argument:
        return argument
    return {key: value for key, value in argument.items() if key not in _WORDING_KEYS}


def _text(record: dict[str, Any], key: str) -> str | None:
    return record[key] if isinstance(record.get(key), str) else None


def _argument(argument: Any, finder: SpanFinder, described: list[Argument] | None) -> Argument:
    match argument:
        case {"role": str(role)} if role:
            start, end = finder.span(argument, described)
            return Argument(start, end, long_role(role), meaning=_text(argument, "role_meaning"))
    raise ValueError(f"{argument} needs a 'role'")


def _tagged_spans(tags: Any, length: int) -> list[Argument]:
    if not isinstance(tags, list) or len(tags) != length or not _are_strings(tags):
        raise ValueError(f"'tags' must hold one tag for each of the {length} words")
    return tagged_spans(tags)


def _agree(tagged: list[Argument], arguments: list[Argument]) -> bool:
    """Tags show every argument but those that overlap another."""
    return all(span.role in VERB_ROLES or span in arguments for span in tagged) and all(
        any(a.start < span.end and span.start < a.end for span in tagged) for a in arguments
    )
