"""Frames as JSON, in a superset of the output of allennlp-models' SRL predictor."""

from collections.abc import Sequence
from typing import Any

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.roles import Spelling
from srl_plugins.lexicon.role_names import NEGATION
from srl_plugins.predictors.glossary import Glossary
from srl_plugins.predictors.inputs import Passage

_SCORE_DIGITS = 6
_NO_LEXICON = Glossary(None, "")

Shown = tuple[int, int, str]


def sentence_json(
    passage: Passage,
    frames: Sequence[Frame],
    spell_role: Spelling,
    space: str,
    glossary: Glossary = _NO_LEXICON,
) -> dict[str, Any]:
    """`space` joins an argument's words when there is no raw text to cut it from."""
    words = passage.words

    def stretch(start: int, end: int) -> dict[str, Any]:
        if passage.text is None:
            return {"text": space.join(words[start:end])}
        first, last = passage.spans[start][0], passage.spans[end - 1][1]
        return {"text": passage.text[first:last], "char_start": first, "char_end": last}

    def argument_json(argument: Argument, roleset: str | None) -> dict[str, Any]:
        start, end = argument.start, argument.end
        record = {"role": spell_role(argument.role), **stretch(start, end), "start": start}
        record["end"], record["score"] = end, round(argument.score, _SCORE_DIGITS)
        if meaning := glossary.meaning(roleset, argument.role):
            record["role_meaning"] = meaning
        if argument.head is not None:
            record["head"], record["head_index"] = words[argument.head], argument.head
        return record

    verbs = []
    for frame in frames:
        index, shown = frame.predicate, _without_overlaps(frame, spell_role)
        facts = _facts(frame, passage, glossary)
        verbs.append(
            {
                "verb": words[index],
                "index": index,
                **{key: value for key, value in facts.items() if value is not None},
                "score": round(frame.score, _SCORE_DIGITS),
                "description": _description(words, shown),
                "tags": _tags(len(words), shown),
                "arguments": [argument_json(own, frame.roleset) for own in frame.arguments],
            }
        )
    return {"words": words, "verbs": verbs, **(stretch(0, len(words)) if words else {})}


def _facts(frame: Frame, passage: Passage, glossary: Glossary) -> dict[str, Any]:
    """None for what the model or the input does not tell."""
    score, form, word = frame.roleset_score, frame.form, passage.sentence.words[frame.predicate]
    first, last = passage.spans[frame.predicate] if passage.spans else (None, None)
    return {
        "lemma": glossary.lemma(word, frame.roleset, frame.pos),
        "pos": frame.pos,
        "roleset": frame.roleset,
        "roleset_score": score and round(score, _SCORE_DIGITS),
        "roleset_known": frame.roleset_known,
        "meaning": glossary.meaning(frame.roleset),
        "negated": any(argument.role == NEGATION for argument in frame.arguments),
        "voice": form and ("passive" if form == "passive" else "active"),
        "auxiliary": form and form == "auxiliary",
        "sentence_index": passage.index,
        "char_start": first,
        "char_end": last,
    }


def _without_overlaps(frame: Frame, spell_role: Spelling) -> list[Shown]:
    """What BIO can show: the predicate, and then the likelier of any two that share a word."""
    shown = [(piece.start, piece.end, piece.role) for piece in frame.verb_pieces]
    shown = shown or [(frame.predicate, frame.predicate + 1, "V")]
    for argument in sorted(frame.arguments, key=lambda argument: -argument.score):
        if all(argument.end <= start or end <= argument.start for start, end, _ in shown):
            shown.append((argument.start, argument.end, spell_role(argument.role)))
    return sorted(shown)


def _tags(length: int, spans: Sequence[Shown]) -> list[str]:
    tags = ["O"] * length
    for start, end, role in spans:
        tags[start:end] = [f"I-{role}"] * (end - start)
        tags[start] = f"B-{role}"
    return tags


def _description(words: list[str], spans: Sequence[Shown]) -> str:
    parts = list(words)
    for start, end, role in reversed(spans):
        parts[start:end] = [f"[{role}: {' '.join(words[start:end])}]"]
    return " ".join(parts)
