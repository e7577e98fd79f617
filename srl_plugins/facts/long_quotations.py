"""Joining the parts of quotations that run over several sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srl_plugins.facts.quotations import Quotation


class Quoted(NamedTuple):
    """A quotation, with its speaker if its sentence names one. A statement has a subject."""

    quotation: Quotation
    speaker: str | None = None
    is_statement: bool = False


class SpeakerClues(NamedTuple):
    """What a sentence tells of who speaks.

    Attributes:
        speaker: the last one that it names outside its quotations.
        subject: its subject, if that is a person who stands outside its quotations.
        runs_on: it follows the last sentence in its paragraph, so any line ends are only wrapping.
    """

    quotations: Sequence[Quoted] = ()
    speaker: str | None = None
    subject: str | None = None
    subject_is_pronoun: bool = False
    runs_on: bool = False


class Part(NamedTuple):
    """The words of a quotation that lie in one sentence. An `end` of None is the sentence's."""

    sentence: int
    start: int
    end: int | None
    speaker: str | None
    is_statement: bool = False


def whole_quotations(
    speeches: Sequence[SpeakerClues], line_breaks: Sequence[int], is_single: bool
) -> Iterator[list[Part]]:
    """Those with single marks, or those with double ones.

    One that never closes goes on only as far as its paragraphs open it again, so that a stray
    mark gives nobody the rest of a text.
    """
    unclosed: list[Part] = []
    for index, speech in enumerate(speeches):
        if not (unclosed or speech.quotations):
            continue
        quotations = [q for q in speech.quotations if q.quotation.is_single == is_single]
        # A quotation of several paragraphs opens each of them again.
        reopens = bool(quotations) and quotations[0].quotation.start == 1
        if line_breaks[index] > 1 and not reopens:
            yield from _without_closing(unclosed, line_breaks)
            unclosed = []
        if unclosed and not reopens and all(q.opens and q.closes for q, *_ in quotations):
            unclosed.append(Part(index, 0, None, None))
            continue
        for number, (quotation, speaker, is_statement) in enumerate(quotations):
            if number or (quotation.opens and not reopens):
                yield from _without_closing(unclosed, line_breaks)
                unclosed = []
            end = None if quotation.is_last else quotation.end
            unclosed.append(Part(index, quotation.start, end, speaker, is_statement))
            if quotation.closes:
                yield unclosed
                unclosed = []
    yield from _without_closing(unclosed, line_breaks)


def _without_closing(parts: list[Part], line_breaks: Sequence[int]) -> Iterator[list[Part]]:
    end = 0
    for number, part in enumerate(parts):
        if part.start == 1:
            end = number + 1
        elif number and line_breaks[part.sentence]:
            break
    if end:
        yield parts[:end]
