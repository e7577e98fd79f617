"""A sentence's frames as rows of labelled stretches of words, for the page and the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.roles import VERB_ROLES
from srl_plugins.lexicon.role_names import NEGATION


@dataclass(frozen=True)
class Stretch:
    """Words with a role or none. It `differs` if the other side lacks this argument."""

    text: str
    role: str | None = None
    differs: bool = False
    meaning: str | None = None


@dataclass(frozen=True)
class Row:
    """`title` is empty where a frame goes on, since arguments that overlap need a row each."""

    title: str
    stretches: list[Stretch]
    gold: bool = False
    note: str = ""

    @property
    def heading(self) -> str:
        return f"gold {self.title}" if self.gold and self.title not in ("", "gold") else self.title


def frame_rows(sentence: Sentence, gold: Sentence | None = None) -> Iterator[Row]:
    """A row for each frame. A gold frame gets one, below the system's, only if they differ."""
    found = {frame.predicate: frame for frame in sentence.frames or ()}
    due = {frame.predicate: frame for frame in gold.frames or ()} if gold else {}
    compared = gold is not None and gold.labelled
    words = sentence.words if gold is None or set(gold.words) == {"_"} else gold.words
    for predicate in sorted(found | due):
        own, other = found.get(predicate), due.get(predicate)
        if own:
            yield from _rows(words, own, _pieces(other if compared else own), gold=False)
        if compared and other and not _agree(own, other):
            yield from _rows(words, other, _pieces(own), gold=True)


def rows_of_frame(
    words: Sequence[str], frame: Frame, others: Sequence[Frame | None], gold: bool
) -> Iterator[Row]:
    """A piece differs if one of the `others` lacks it."""
    shared = [own for own in frame.arguments if all(own in _pieces(other) for other in others)]
    verb = [Argument(frame.predicate, frame.predicate + 1, "V")] * all(others)
    return _rows(words, frame, [*verb, *shared], gold)


def _agree(own: Frame | None, other: Frame) -> bool:
    if own is None or own.arguments != other.arguments:
        return False
    return own.roleset == other.roleset or None in (own.roleset, other.roleset)


def _pieces(frame: Frame | None) -> list[Argument]:
    if frame is None:
        return []
    return [
        *(frame.verb_pieces or [Argument(frame.predicate, frame.predicate + 1, "V")]),
        *frame.arguments,
    ]


def _note(frame: Frame) -> str:
    """Its meaning, and what else a reader could miss. Only a frame with a meaning has one."""
    negated = any(argument.role == NEGATION for argument in frame.arguments)
    facts = frame.meaning, frame.form != "active" and frame.form, negated and "negated"
    return "; ".join(own for own in facts if own) if frame.meaning else ""


def _rows(
    words: Sequence[str], frame: Frame, shared: Sequence[Argument], gold: bool
) -> Iterator[Row]:
    layers: list[list[Argument]] = []
    for piece in _pieces(frame):
        for layer in layers:
            if all(piece.end <= other.start or other.end <= piece.start for other in layer):
                layer.append(piece)
                break
        else:
            layers.append([piece])
    title, note = frame.roleset or words[frame.predicate], _note(frame)
    for layer in layers:
        stretches, done = [], 0
        for piece in sorted(layer):
            stretches += [
                Stretch(" ".join(words[done : piece.start])),
                Stretch(
                    " ".join(words[piece.start : piece.end]),
                    piece.role,
                    _differs(piece, shared),
                    piece.meaning,
                ),
            ]
            done = piece.end
        stretches.append(Stretch(" ".join(words[done:])))
        yield Row(title, [own for own in stretches if own.text or own.role], gold, note)
        title = note = ""


def _differs(piece: Argument, shared: Sequence[Argument]) -> bool:
    """No score counts the verb's extent, so it differs only if the other side lacks the frame."""
    return not shared if piece.role in VERB_ROLES else piece not in shared


def role_family(role: str) -> str:
    """What sets a role's colour: `v`, `arg0`, `arg1`, `arg2` or `other`."""
    base = role.removeprefix("C-").removeprefix("R-").lower()
    if base in ("arg3", "arg4", "arg5"):
        return "arg2"
    return base if base in ("v", "arg0", "arg1", "arg2") else "other"
