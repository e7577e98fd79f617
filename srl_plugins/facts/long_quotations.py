"""Quotations of several sentences, of which only one names the speaker."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srl_plugins.facts.quotations import Quotation


class Speech(NamedTuple):
    """A sentence's quotations, each with its speaker if the sentence names one.

    `speaker` is that of the sentence's widest report, quoted or not. A sentence `introduces` the
    next one if it ends in a colon. One that `runs_on` follows the last in its paragraph, so any
    line ends before it are only wrapping.
    """

    quotations: Sequence[tuple[Quotation, str | None]] = ()
    speaker: str | None = None
    introduces: bool = False
    runs_on: bool = False


class Part(NamedTuple):
    """The words of a quotation that lie in one sentence. An `end` of None is the sentence's."""

    sentence: int
    start: int
    end: int | None
    speaker: str | None


def attributed_parts(speeches: Sequence[Speech], line_breaks: Sequence[int]) -> Iterator[Part]:
    """The parts whose speaker is named in another sentence.

    That is a sentence of the same quotation, or else the one before it on the same line, as in:
    "We won," she said. "It was hard. We are tired."

    Args:
        line_breaks: how many there are before each sentence.
    """
    speakers = [speech.speaker for speech in speeches]
    for parts in _whole_quotations(speeches, line_breaks):
        first = parts[0]
        speaker = next((part.speaker for part in parts if part.speaker), None)
        # A quotation that is only the start of its sentence is a title or a term.
        is_whole = first.start <= 1 and (len(parts) > 1 or first.end is None)
        if not speaker and is_whole and (index := first.sentence):
            follows = not line_breaks[index] or speeches[index - 1].introduces
            speaker = speakers[index - 1] if follows else None
        for part in parts:
            if speaker and not part.speaker:
                speakers[part.sentence] = speakers[part.sentence] or speaker
                yield part._replace(speaker=speaker)


def _whole_quotations(
    speeches: Sequence[Speech], line_breaks: Sequence[int]
) -> Iterator[list[Part]]:
    """One that never closes is left out, so that a stray mark gives nobody the rest of a text."""
    unclosed: list[Part] = []
    is_double = False  # then single marks are those of a quotation within it
    for index, speech in enumerate(speeches):
        quotations = speech.quotations
        if unclosed and is_double and line_breaks[index] < 2:
            quotations = [pair for pair in quotations if not pair[0].is_single]
        # A quotation of several paragraphs opens each of them again.
        reopens = bool(quotations and line_breaks[index] and quotations[0][0].start == 1)
        if line_breaks[index] > 1 and not reopens:
            unclosed = []
        if unclosed and not reopens and all(q.opens and q.closes for q, _ in quotations):
            unclosed.append(Part(index, 0, None, None))
            continue
        for number, (quotation, speaker) in enumerate(quotations):
            part = Part(
                index, quotation.start, None if quotation.is_last else quotation.end, speaker
            )
            if number or (quotation.opens and not reopens):
                unclosed = []
            unclosed.append(part)
            is_double = not quotation.is_single
            if quotation.closes:
                yield unclosed
                unclosed = []
