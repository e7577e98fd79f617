"""A sentence with what a view needs beyond a corpus: its spacing, and why not to trust it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING

from srl_plugins.corpus import Sentence

if TYPE_CHECKING:
    from srl_plugins.results import LabelledFrame, LabelledSentence, Result


@dataclass(frozen=True, slots=True)
class ShownSentence(Sentence):
    """
    Attributes:
        gaps: what stands before each word; by default a space.
        error: says that the sentence could not be labelled, and why.
        foreign: whether it is plainly not in the model's language.
        facts: by predicate, a result's frames, which know more than a corpus's.
    """

    gaps: tuple[str, ...] = ()
    error: str | None = None
    foreign: bool = False
    facts: Mapping[int, "LabelledFrame"] = field(default_factory=dict, compare=False)

    @property
    def notice(self) -> str | None:
        if self.foreign and not self.error:
            return "Not in the model's language, so its frames mean little."
        return self.error

    @property
    def text(self) -> str:
        return self.text_between(0, len(self.words))

    def gap(self, position: int) -> str:
        return "" if position == 0 else self.gaps[position] if self.gaps else " "

    def text_between(self, start: int, end: int) -> str:
        return "".join(self.gap(at) * (at > start) + self.words[at] for at in range(start, end))


def as_shown(sentence: "Sentence | LabelledSentence", name: str = "A sentence") -> ShownSentence:
    """`name` is what the notice of a failure calls it."""
    if isinstance(sentence, ShownSentence):
        return sentence
    plain = sentence if isinstance(sentence, Sentence) else sentence.to_sentence()
    values = {name: getattr(plain, name) for name in (known.name for known in fields(Sentence))}
    if isinstance(sentence, Sentence):
        return ShownSentence(**values)
    return ShownSentence(
        **values,
        gaps=_gaps(sentence.words, sentence.clean_text or ""),
        error=sentence.error and _failure(name, sentence.error),
        foreign=bool(sentence.foreign),
        facts={frame.index: frame for frame in sentence.frames},
    )


def shown_sentences(result: "Result", name: str = "the text") -> Iterator[ShownSentence]:
    """A result that failed as a whole gives one sentence without words."""
    if result.error:
        error = _failure(name[0].upper() + name[1:], result.error)
        yield ShownSentence((), (), labelled=True, error=error)
    else:
        yield from (as_shown(sentence, f"A sentence of {name}") for sentence in result.sentences)


def _failure(name: str, error: str) -> str:
    return f"{name} could not be labelled. {error}"


def _gaps(words: Sequence[str], text: str) -> tuple[str, ...]:
    """Empty unless the text holds the words in order."""
    gaps, end = [], 0
    for word in words:
        if (start := text.find(word, end)) < 0:
            return ()
        gaps.append(" " if start > end else "")
        end = start + len(word)
    return tuple(gaps)
