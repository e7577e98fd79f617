"""Giving a quotation's speaker to its frames in the other sentences of a text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from srl_plugins.facts.long_quotations import Speech, attributed_parts
from srl_plugins.results import LabelledSentence


def with_speakers(
    sentences: Sequence[LabelledSentence], text: str, extents: Iterable[tuple[int, int]]
) -> list[LabelledSentence]:
    """`extents` are the sentences' character offsets in `text`, which show its paragraphs."""
    sentences = list(sentences)
    speeches = [vars(sentence)["_speech"] or Speech() for sentence in sentences]
    if len(sentences) < 2 or not any(speech.quotations for speech in speeches):
        return sentences
    line_breaks, previous_end = [], 0
    for speech, (start, end) in zip(speeches, extents, strict=True):
        gap = "" if speech.runs_on else text[previous_end:start]
        line_breaks.append(len(f"{gap}.".splitlines()) - 1)
        previous_end = end
    for place, first, last, speaker in attributed_parts(speeches, line_breaks):
        quoted = range(len(sentences[place].words))[first:last]
        frames = (
            replace(frame, said_by=frame.said_by or speaker) if frame.index in quoted else frame
            for frame in sentences[place].frames
        )
        sentences[place] = replace(sentences[place], verbs=tuple(frames))
    return sentences
