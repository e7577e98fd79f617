"""Giving a quotation's speaker to its frames in the other sentences of a text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from srl_plugins.facts.conversation import attributed_parts
from srl_plugins.facts.long_quotations import SpeakerClues
from srl_plugins.results import LabelledSentence


def line_breaks_before(sentences: Iterable[LabelledSentence], text: str) -> Iterator[int]:
    """How many stand before each sentence of `text`. Those that only wrap a line do not count."""
    previous_end = 0
    for sentence in sentences:
        gap = "" if _speech(sentence).runs_on else text[previous_end : sentence.char_start or 0]
        yield len(f"{gap}.".splitlines()) - 1
        previous_end = sentence.char_end or 0


def with_speakers(
    sentences: Sequence[LabelledSentence], line_breaks: Iterable[int]
) -> list[LabelledSentence]:
    """`line_breaks` has the number before each sentence, which shows the paragraphs."""
    sentences = list(sentences)
    speeches = list(map(_speech, sentences))
    if not any(speech.quotations for speech in speeches):
        return sentences
    for place, first, last, speaker, _ in attributed_parts(speeches, list(line_breaks)):
        quoted = range(len(sentences[place].words))[first:last]
        frames = (
            replace(frame, said_by=frame.said_by or speaker) if frame.index in quoted else frame
            for frame in sentences[place].frames
        )
        sentences[place] = replace(sentences[place], verbs=tuple(frames))
    return sentences


def _speech(sentence: LabelledSentence) -> SpeakerClues:
    return vars(sentence)["_speech"] or SpeakerClues()
