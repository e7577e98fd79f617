"""Whose words a quotation holds, if its own sentence says so."""

from collections.abc import Mapping, Sequence

from srl_plugins.corpus import Frame
from srl_plugins.facts.context import PROPER_NOUNS, SUBJECTS, Context, Run, is_numbered
from srl_plugins.facts.quotations import Quotation
from srl_plugins.facts.saying import Saying
from srl_plugins.facts.speaker_names import speaker_of

_BEFORE_TAG = frozenset([",", "?", "!", "...", "…", "—"])


def quoted_speakers(
    context: Context, quotations: Sequence[Quotation], sayings: Mapping[int, Saying]
) -> dict[Quotation, Run]:
    """`sayings` are the predicates of saying, by position."""
    speakers, speaking = {}, set(sayings)
    for quotation in quotations:
        # A verb within another quotation tells nothing of this one, unless both are within it.
        others = [q for q in quotations if q == quotation or not q.holds(quotation.start - 1)]
        frames = [
            frame
            for word, frame in context.frames.items()
            if frame.pos in ("verb", None)
            and frame.form != "auxiliary"
            and not any(other.holds(word) for other in others)
        ]
        if tag := _tag_after(context, quotation, frames, speaking):
            speaking.add(tag[0])
            speakers[quotation] = tag[1]
        elif speaker := _introducer(context, quotation, frames, speaking) or _cited(
            context, quotation
        ):
            speakers[quotation] = speaker
    return speakers


def is_statement(context: Context, quotation: Quotation) -> bool:
    """Whether it has a subject, as a term has not, and is not in a title's capitals."""
    inside = range(quotation.start, quotation.end)
    if not any(context.relations[w] in SUBJECTS and context.heads[w] in inside for w in inside):
        return False
    words = [word for word in context.written[inside.start : inside.stop] if len(word) > 3]
    return len(words) < 2 or not all(map(str.istitle, words))


def tag_position(context: Context, quotation: Quotation) -> int | None:
    """Where "she said" would start after it. None after a term, which no pause ends."""
    words, after = context.words, quotation.end + 1
    if words[after : after + 1] == [","]:
        return after + 1
    is_sentence = quotation.start <= 1 and is_statement(context, quotation)
    return after if is_sentence or words[quotation.end - 1] in _BEFORE_TAG else None


def _tag_after(
    context: Context, quotation: Quotation, frames: Sequence[Frame], speaking: set[int]
) -> tuple[int, Run] | None:
    """The verb and its speaker. Any verb can stand for "said": "It is safe," the study found."""
    if (after := tag_position(context, quotation)) is None:
        return None
    for frame in frames:
        verb = frame.predicate
        if verb < after or not (speaker := speaker_of(context, frame)):
            continue
        if min(verb, speaker[0]) != after:
            continue
        if verb in speaking:
            return verb, speaker
        is_quoted = quotation.start <= 2 or any(
            a.role[:4] == "ARG1" and a.end <= after for a in frame.arguments
        )
        has_pause = not _BEFORE_TAG.isdisjoint(context.words[quotation.end - 1 : after])
        if has_pause and is_quoted and not context.dependents(verb, "aux", "aux:pass"):
            return verb, speaker
    return None


def _introducer(
    context: Context, quotation: Quotation, frames: Sequence[Frame], speaking: set[int]
) -> Run | None:
    """The speaker of the last verb of saying before it, or after a colon the main agent."""
    mark = context.words[quotation.start - 2] if quotation.start > 2 else ""
    is_introduced = mark == ":" or (mark in (",", ";") and is_statement(context, quotation))
    before = [frame for frame in reversed(frames) if frame.predicate < quotation.start]
    verbs = [
        frame
        for frame in before
        if frame.predicate in speaking and (is_introduced or _is_object(context, quotation, frame))
    ]
    if is_introduced:
        main = (frame for frame in before if context.relations[frame.predicate] == "root")
        verbs += [frame for frame in main if any(a.role == "ARG0" for a in frame.arguments)]
    speakers = filter(None, (speaker_of(context, frame) for frame in verbs))
    return next((speaker for speaker in speakers if speaker[1] <= quotation.start), None)


def _is_object(context: Context, quotation: Quotation, frame: Frame) -> bool:
    """Whether it follows the verb and its speaker, or starts an object: called it a "bad day"."""
    speaker = speaker_of(context, frame) or (0, 0)
    between = context.words[max(frame.predicate + 1, speaker[1]) : quotation.start - 1]
    return between in ([], [","], [";"]) or any(
        is_numbered(a.role)
        and quotation.start - 3 <= a.start < quotation.end
        and (context.relations[a.start] != "case" or quotation.end - quotation.start > 2)
        for a in frame.arguments
    )


def _cited(context: Context, quotation: Quotation) -> Run | None:
    """The authors in the brackets that follow it: "It is safe" (Lee and Wu, 2001)."""
    words, tags = context.words, context.tags
    start = end = quotation.end + 2
    if words[start - 1 : start] != ["("] or not is_statement(context, quotation):
        return None
    for word in range(start, len(words)):
        if tags[word] in PROPER_NOUNS:
            end = word + 1
        elif word == start or context.relations[word] not in ("cc", "punct") or words[word] == ")":
            break
    return (start, end) if end > start else None
