"""Arguments as the scorers compare them: equal or not, as wholes."""

from collections.abc import Iterable
from typing import NamedTuple

from srl_plugins.corpus import Frame, Sentence

Pieces = tuple[tuple[int, int], ...]


class ScoredArgument(NamedTuple):
    """`sentence` counts within the sentences that are scored together."""

    sentence: int
    predicate: int
    role: str
    pieces: Pieces

    @property
    def distance(self) -> int:
        """From the predicate to the argument's nearest word."""
        word = self.predicate
        return max(0, min([max(start - word, word + 1 - end) for start, end in self.pieces]))

    @property
    def place(self) -> tuple[int, int, Pieces]:
        return self.sentence, self.predicate, self.pieces

    @property
    def words(self) -> set[int]:
        return {word for start, end in self.pieces for word in range(start, end)}


def scored_arguments(sentences: Iterable[Sentence], spans: bool) -> set[ScoredArgument]:
    """With `spans`, `C-` pieces join their argument. In dependency SRL they count on their own."""
    return {
        ScoredArgument(index, frame.predicate, role, pieces)
        for index, sentence in enumerate(sentences)
        for frame in sentence.frames or ()
        for role, pieces in _roles_and_pieces(frame, spans)
    }


def predicates_of(sentences: Iterable[Sentence]) -> set[tuple[int, int]]:
    return {(index, word) for index, s in enumerate(sentences) for word in s.predicates}


def _roles_and_pieces(frame: Frame, spans: bool) -> list[tuple[str, Pieces]]:
    """A `C-X` joins the latest `X` before it. Without one, it becomes an `X`."""
    arguments: list[tuple[str, Pieces]] = []
    latest: dict[str, int] = {}
    for piece in frame.arguments:
        role, span = (
            piece.role.removeprefix("C-") if spans else piece.role,
            (piece.start, piece.end),
        )
        if role != piece.role and role in latest:
            arguments[latest[role]] = role, (*arguments[latest[role]][1], span)
        else:
            latest[role] = len(arguments)
            arguments.append((role, (span,)))
    return arguments
