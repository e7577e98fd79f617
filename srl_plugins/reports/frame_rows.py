"""A sentence's frames as rows of labelled stretches of words, for the page and the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.roles import VERB_ROLES
from srl_plugins.corpus.sentence import spans_overlap
from srl_plugins.lexicon.role_names import NEGATION
from srl_plugins.reports.shown_sentence import ShownSentence, as_shown

if TYPE_CHECKING:
    from srl_plugins.results import LabelledFrame

DOUBTFUL_BELOW = 0.7
NOT_A_FACT = "not stated to have happened"


@dataclass(frozen=True)
class Stretch:
    """Words with a role or none. It `differs` if the other side lacks this argument.

    `gap` is the space before it, if the text has one.
    """

    gap: str
    text: str
    role: str | None = None
    differs: bool = False
    meaning: str | None = None
    doubtful: bool = False


@dataclass(frozen=True)
class Row:
    """`title` is empty where a frame goes on, since arguments that overlap need a row each."""

    title: str
    stretches: list[Stretch]
    gold: bool = False
    note: str = ""
    doubts: tuple[str, ...] = ()
    standing: str = ""

    @property
    def heading(self) -> str:
        return f"gold {self.title}" if self.gold and self.title not in ("", "gold") else self.title


def frame_rows(sentence: ShownSentence, gold: Sentence | None = None) -> Iterator[Row]:
    """A row for each frame. A gold frame gets one, below the system's, only if they differ."""
    found = {frame.predicate: frame for frame in sentence.frames or ()}
    due = {frame.predicate: frame for frame in gold.frames or ()} if gold else {}
    compared = gold is not None and gold.labelled
    sentence = with_words(sentence, gold)
    for predicate in sorted(found | due):
        frame, expected = found.get(predicate), due.get(predicate)
        if frame:
            yield from _rows(sentence, frame, _pieces(expected if compared else frame), gold=False)
        if compared and expected and not _agree(frame, expected):
            yield from _rows(sentence, expected, _pieces(frame), gold=True)


def with_words(sentence: Sentence, gold: Sentence | None) -> ShownSentence:
    """With the gold's words, since a file of roles alone has none."""
    shown = as_shown(sentence)
    return shown if gold is None or set(gold.words) == {"_"} else replace(shown, words=gold.words)


def rows_of_frame(
    sentence: ShownSentence, frame: Frame, others: Sequence[Frame | None], gold: bool
) -> Iterator[Row]:
    """A piece differs if one of the `others` lacks it."""
    shared = [a for a in frame.arguments if all(a in _pieces(other) for other in others)]
    verb = [Argument(frame.predicate, frame.predicate + 1, "V")] * all(others)
    return _rows(sentence, frame, [*verb, *shared], gold)


def _agree(frame: Frame | None, other: Frame) -> bool:
    if frame is None or frame.arguments != other.arguments:
        return False
    return frame.roleset == other.roleset or None in (frame.roleset, other.roleset)


def _pieces(frame: Frame | None) -> list[Argument]:
    if frame is None:
        return []
    return [
        *(frame.verb_pieces or [Argument(frame.predicate, frame.predicate + 1, "V")]),
        *frame.arguments,
    ]


def _note(frame: Frame, labelled: "LabelledFrame | None") -> str:
    """Its meaning, and what else a reader could miss. A corpus's frame has no note."""
    negated = labelled.negated if labelled else any(a.role == NEGATION for a in frame.arguments)
    facts = frame.meaning, frame.form != "active" and frame.form, negated and "negated"
    return "; ".join(fact for fact in dict.fromkeys(facts) if fact) if frame.meaning else ""


def _standing(frame: "LabelledFrame | None") -> str:
    """Whether the event happened, and who says so."""
    if frame is None or frame.auxiliary:
        return ""
    # The parent shows that a speaker denies the event, or only asks about it.
    under = f", under “{frame.parent_lemma}”" if frame.parent_lemma else ""
    speaker = frame.said_by and f"said by “{frame.said_by}”{under}"
    facts = frame.factual is False and NOT_A_FACT, speaker
    return "; ".join(fact for fact in facts if fact)


def _doubt(score: float | None, subject: str) -> str:
    if score is None or score >= DOUBTFUL_BELOW:
        return ""
    return f"only {int(100 * score)}% sure {subject}"


def _frame_doubts(frame: Frame) -> list[str]:
    """The reasons to doubt a frame as a whole, whatever its arguments score."""
    doubts = (
        _doubt(frame.score, "that this is a predicate"),
        _doubt(frame.roleset_score, "of this sense"),
        "the sense is a guess, since PropBank lacks the word" * (frame.roleset_known is False),
    )
    return list(filter(None, doubts))


def _rows(
    sentence: ShownSentence, frame: Frame, shared: Sequence[Argument], gold: bool
) -> Iterator[Row]:
    layers: list[list[Argument]] = []
    for piece in _pieces(frame):
        for layer in layers:
            if not any(spans_overlap(piece, other) for other in layer):
                layer.append(piece)
                break
        else:
            layers.append([piece])
    labelled = None if gold else sentence.facts.get(frame.predicate)
    title = frame.roleset or sentence.words[frame.predicate]
    note, standing = _note(frame, labelled), _standing(labelled)
    doubts = _frame_doubts(frame)
    is_doubted = bool(doubts) or (sentence.foreign and not gold)

    def plain(start: int, end: int) -> list[Stretch]:
        if start == end:
            return []
        return [Stretch(sentence.gap(start), sentence.text_between(start, end))]

    for layer in layers:
        stretches, done = [], 0
        for piece in sorted(layer):
            doubt = _doubt(piece.score, f"of {piece.role}")
            doubts += filter(None, [doubt])
            stretches += plain(done, piece.start)
            stretches.append(
                Stretch(
                    sentence.gap(piece.start),
                    sentence.text_between(piece.start, piece.end),
                    piece.role,
                    _differs(piece, shared),
                    piece.meaning,
                    is_doubted if piece.role in VERB_ROLES else bool(doubt),
                )
            )
            done = piece.end
        stretches += plain(done, len(sentence.words))
        yield Row(title, stretches, gold, note, tuple(doubts), standing)
        title, note, standing, doubts = "", "", "", []


def _differs(piece: Argument, shared: Sequence[Argument]) -> bool:
    """No score counts the verb's extent, so it differs only if the other side lacks the frame."""
    return not shared if piece.role in VERB_ROLES else piece not in shared


def role_family(role: str) -> str:
    """What sets a role's colour: `v`, `arg0`, `arg1`, `arg2` or `other`."""
    base = role.removeprefix("C-").removeprefix("R-").lower()
    if base in ("arg3", "arg4", "arg5"):
        return "arg2"
    return base if base in ("v", "arg0", "arg1", "arg2") else "other"
