"""Who speaks in the quotations of a text, where their own sentences do not say."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from srl_plugins.facts.long_quotations import Part, SpeakerClues, whole_quotations

# A report that goes on quoting one person seldom has so many turns that name nobody.
_MIN_UNNAMED_TURNS_OF_DIALOGUE = 3
_MAX_SENTENCES_BACK = 8

Parts = Sequence[Part]


def attributed_parts(
    speeches: Sequence[SpeakerClues], line_breaks: Sequence[int]
) -> Iterator[Part]:
    """The parts whose speaker another sentence gives. Those in single marks come first.

    Args:
        line_breaks: how many there are before each sentence.
    """
    double = list(whole_quotations(speeches, line_breaks, is_single=False))
    single = list(whole_quotations(speeches, line_breaks, is_single=True))
    for quotations, outer in (single, double), (double, []):
        if quotations:
            yield from _Conversation(speeches, line_breaks, quotations, outer).attributed_parts()


class _Conversation:
    """Follows who speaks in each paragraph. A turn is a paragraph with an utterance.

    Args:
        outer: the quotations that `quotations` may stand in.
    """

    def __init__(
        self,
        speeches: Sequence[SpeakerClues],
        line_breaks: Sequence[int],
        quotations: Sequence[Parts],
        outer: Sequence[Parts],
    ) -> None:
        self._speeches, self._quotations = speeches, quotations
        self._paragraphs = list(accumulate(map(bool, line_breaks)))
        self._speakers = [speech.speaker for speech in speeches]
        self._name_words = set(re.findall(r"\w+", " ".join(filter(None, self._speakers))))
        self._nested = {part.sentence for parts in outer for part in parts}
        self._unattributed: set[int] = set()  # sentences in quotations without a speaker
        self._turns: dict[int, str | None] = {}
        unnamed_turns = sum(
            self._paragraphs[before[-1].sentence] + 1 == self._paragraphs[parts[0].sentence]
            and bool(line_breaks[parts[0].sentence])
            and parts[0].start <= 1
            and not any(part.speaker for part in parts)
            for before, parts in pairwise(filter(_is_utterance, quotations))
        )
        self._is_dialogue = unnamed_turns >= _MIN_UNNAMED_TURNS_OF_DIALOGUE

    def attributed_parts(self) -> Iterator[Part]:
        for parts in filter(_is_utterance, self._quotations):
            named = (part.speaker for part in parts if part.speaker)
            speaker = next(named, None) or self._implied_speaker(parts)
            for part in parts:
                self._speakers[part.sentence] = speaker
                self._turns[self._paragraphs[part.sentence]] = speaker
                if not speaker:
                    self._unattributed.add(part.sentence)
                elif not part.speaker:
                    yield part._replace(speaker=speaker)

    def _implied_speaker(self, parts: Parts) -> str | None:
        """The nearest speaker in its paragraph, or else the one that earlier paragraphs imply."""
        first, after = parts[0].sentence, parts[-1].sentence + 1
        paragraph = self._paragraphs[first]
        start = bisect_left(self._paragraphs, paragraph)
        nearby = _backwards(first, start)
        if first in self._nested:  # the people around it are only told of, and need not speak
            return next(filter(None, (self._speakers[index] for index in nearby[:2])), None)
        if self._paragraphs[after : after + 1] == [self._paragraphs[after - 1]]:
            nearby.append(after)
        if speaker := self._nearest_speaker(nearby):
            return speaker
        if parts[0].start == 0:  # nothing opened it, so its mark may be a stray one
            return None
        if paragraph - 1 not in self._turns:
            limit = bisect_left(self._paragraphs, paragraph - 1) if self._is_dialogue else 0
            return self._nearest_speaker(_backwards(start - 1, limit))
        previous, other = self._turns[paragraph - 1], self._turns.get(paragraph - 2)
        if not self._is_dialogue:
            return previous
        return other if other != previous else None

    def _nearest_speaker(self, sentences: Iterable[int]) -> str | None:
        """The nearest speaker or subject. A silent subject may be a place, so it must be close."""
        stranger = ""
        for distance, index in enumerate(sentences):
            speech = self._speeches[index]
            if self._speakers[index]:
                return stranger if " " in stranger else self._speakers[index]
            if speech.subject and index not in self._unattributed:
                if speech.subject_is_pronoun or speech.subject.split()[-1] in self._name_words:
                    return speech.subject
                if distance < 2:
                    stranger = stranger or speech.subject
        return stranger or None


def _backwards(last: int, first: int) -> list[int]:
    return list(range(last, first - 1, -1)[:_MAX_SENTENCES_BACK])


def _is_utterance(parts: Parts) -> bool:
    """A title or a term is none."""
    first = parts[0]
    is_sentence = first.start <= 2 if first.speaker else first.start <= 1 and first.end is None
    return is_sentence or first.is_statement or len(parts) > 1
