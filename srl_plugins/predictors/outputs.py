"""Frames as JSON, in a superset of the output of allennlp-models' SRL predictor."""

from collections.abc import Sequence
from typing import Any

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.roles import Spelling
from srl_plugins.predictors.inputs import Passage

_SCORE_DIGITS = 6


def sentence_json(
    passage: Passage, frames: Sequence[Frame], spell_role: Spelling, space: str
) -> dict[str, Any]:
    """`space` joins an argument's words when there is no raw text to cut it from."""
    words = passage.words
    verbs = []
    for frame in frames:
        arguments = [
            Argument(a.start, a.end, spell_role(a.role), a.score, a.head) for a in frame.arguments
        ]
        shown = _without_overlaps(frame, arguments)
        verbs.append(
            {
                "verb": words[frame.predicate],
                "index": frame.predicate,
                **{key: value for key, value in _facts(frame).items() if value is not None},
                "score": round(frame.score, _SCORE_DIGITS),
                "description": _description(words, shown),
                "tags": _tags(len(words), shown),
                "arguments": [_argument_json(passage, words, a, space) for a in arguments],
            }
        )
    return {"words": words, "verbs": verbs}


def _facts(frame: Frame) -> dict[str, Any]:
    """What only some models know."""
    score, form = frame.roleset_score, frame.form
    return {
        "roleset": frame.roleset,
        "roleset_score": score and round(score, _SCORE_DIGITS),
        "roleset_known": frame.roleset_known,
        "pos": frame.pos,
        "voice": form and ("passive" if form == "passive" else "active"),
        "auxiliary": form and form == "auxiliary",
    }


def _argument_json(
    passage: Passage, words: list[str], argument: Argument, space: str
) -> dict[str, Any]:
    start, end = argument.start, argument.end
    fields = {
        "role": argument.role,
        "text": space.join(words[start:end]),
        "start": start,
        "end": end,
    }
    if argument.head is not None:
        fields |= {"head": words[argument.head], "head_index": argument.head}
    if passage.text is not None:
        first, last = passage.spans[start][0], passage.spans[end - 1][1]
        fields |= {"text": passage.text[first:last], "char_start": first, "char_end": last}
    return fields | {"score": round(argument.score, _SCORE_DIGITS)}


def _without_overlaps(frame: Frame, arguments: Sequence[Argument]) -> list[Argument]:
    """What BIO can show: the predicate, and then the likelier of any two that share a word."""
    shown = list(frame.verb_pieces) or [Argument(frame.predicate, frame.predicate + 1, "V")]
    for argument in sorted(arguments, key=lambda argument: -argument.score):
        if all(argument.end <= other.start or other.end <= argument.start for other in shown):
            shown.append(argument)
    return sorted(shown)


def _tags(length: int, spans: Sequence[Argument]) -> list[str]:
    tags = ["O"] * length
    for span in spans:
        tags[span.start : span.end] = [f"I-{span.role}"] * (span.end - span.start)
        tags[span.start] = f"B-{span.role}"
    return tags


def _description(words: list[str], spans: Sequence[Argument]) -> str:
    parts = list(words)
    for span in reversed(spans):
        parts[span.start : span.end] = [f"[{span.role}: {' '.join(words[span.start : span.end])}]"]
    return " ".join(parts)
