"""A predicate's frame as its rows give it, completed from the model's frame.

A table has no rows for relative pronouns or particles, so those follow the rows that it has.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.sentence import spans_overlap, verb_pieces
from srl_plugins.corrections.cells import as_truth
from srl_plugins.corrections.labels import Labels
from srl_plugins.corrections.placing import Pieces, is_pronoun, pieces_of
from srl_plugins.corrections.report import EditError, Note, Report
from srl_plugins.corrections.sheet import Row
from srl_plugins.lexicon.role_names import base_role
from srl_plugins.results import LabelledArgument, LabelledFrame


@dataclass(frozen=True)
class PlacedArgument:
    """A row's argument, with its words as the sentence has them."""

    row: Row
    role: str
    pieces: Pieces
    wording: str


class FrameCorrector:
    """Builds one frame, and reports how it differs from the model's.

    Args:
        words: the sentence's, in the corpus's spelling.
        rows: all of the predicate's, with or without an argument.
        predicted: the model's frame, unless the predicate was added.
    """

    def __init__(
        self,
        words: Sequence[str],
        position: int,
        rows: Sequence[Row],
        predicted: LabelledFrame | None,
        labels: Labels,
        report: Report,
    ) -> None:
        self._words, self._position, self._rows = words, position, rows
        self._predicted, self._labels, self._report = predicted, labels, report
        self._predicted_arguments = predicted.whole_arguments if predicted else ()
        self._roleset = predicted.roleset if predicted else None
        self._verb = predicted.verb_pieces if predicted else ()
        # Each argument so far, with the row that gave it.
        self._arguments: dict[Argument, Row | None] = {}

    def corrected(self, placed: Sequence[PlacedArgument], min_score: float) -> Frame:
        """The model's arguments under `min_score` had no rows, and stay where there is room."""
        if self._predicted is None:
            self._note(self._rows[0], "is added as a predicate")
        self._choose_roleset()
        roles: dict[LabelledArgument, str] = {}  # of the model's arguments that keep their words
        added = []
        for argument in {(a.role, a.pieces): a for a in placed}.values():
            with self._report.refusing(argument.row.place):
                if whole := self._predicted_at(argument):
                    roles[whole] = argument.role
                    self._keep(whole, argument)
                else:
                    self._add(argument)
                    added.append(argument)
        self._note_additions(
            added, [whole for whole in self._predicted_arguments if whole not in roles], min_score
        )
        for whole in self._predicted_arguments:
            is_replaced = whole.role in {argument.role for argument in placed}
            if whole not in roles and whole.score < min_score and not is_replaced:
                self._add_if_free(self._pieces(whole, whole.role))
        self._add_if_free(list(self._pronouns(roles)))
        return Frame(
            self._position,
            tuple(sorted(self._arguments)),
            self._roleset,
            verb_pieces=self._verb,
            factual_score=self._factual_score(),
        )

    def _choose_roleset(self) -> None:
        """It is enough to change it in one of the predicate's rows."""
        before = self._roleset
        edited = {row["roleset"].lower(): row for row in reversed(self._rows) if row["roleset"]}
        edited.pop((before or "").lower(), None)
        if self._predicted and not edited:
            return
        row, *others = [*reversed(edited.values())] or self._rows[:1]
        with self._report.refusing(row.place):
            if others:
                raise EditError(
                    f"Its roleset is {row['roleset']}, but row {others[0].place.number} gives the "
                    f"same predicate {others[0]['roleset']}. Make them equal."
                )
            self._roleset = None
            if chosen := self._labels.roleset(row["roleset"], self._words, self._position):
                particles = chosen.companions if "_" in chosen.roleset else ()
                self._roleset, self._verb = chosen.roleset, verb_pieces(self._position, particles)
            if self._predicted and self._roleset != before:
                self._note(row, f"is {self._roleset}, not {before}")

    def _factual_score(self) -> float | None:
        """1 or 0 if a row reverses the model's judgement, or gives one where it had none."""
        judged = self._predicted.factual if self._predicted else None
        for row in self._rows:
            if (factual := as_truth(row["factual"])) is not None and factual != judged:
                self._note(row, "happened" if factual else "did not happen")
                return float(factual)
        return None

    def _predicted_at(self, argument: PlacedArgument) -> LabelledArgument | None:
        def is_at(whole: LabelledArgument) -> bool:
            spans = tuple((piece.start, piece.end) for piece in self._pieces(whole, whole.role))
            return argument.pieces in (((whole.start, whole.end),), spans)

        if argument.role != base_role(argument.role):
            return None
        found = sorted(
            filter(is_at, self._predicted_arguments), key=lambda whole: whole.role != argument.role
        )
        return found[0] if found else None

    def _keep(self, whole: LabelledArgument, argument: PlacedArgument) -> None:
        pieces = self._pieces(whole, argument.role)
        if argument.role != whole.role:
            self._labels.check_role_of(self._roleset, argument.role)
            self._note(
                argument.row, f"has {argument.wording!r} as {argument.role}, not {whole.role}"
            )
        elif self._predicted and self._roleset != self._predicted.roleset:
            self._labels.check_role_of(self._roleset, argument.role)
        self._add_pieces(pieces, argument.row)

    def _add(self, argument: PlacedArgument) -> None:
        self._labels.check_role_of(self._roleset, argument.role)
        roles = [argument.role, *[f"C-{argument.role.removeprefix('C-')}"] * len(argument.pieces)]
        pieces = [Argument(*span, role) for span, role in zip(argument.pieces, roles, strict=False)]
        self._add_pieces(pieces, argument.row)

    def _add_pieces(self, pieces: Sequence[Argument], row: Row) -> None:
        for piece in pieces:
            if conflict := self._conflict(piece):
                raise EditError(conflict)
        self._arguments |= dict.fromkeys(pieces, row)

    def _add_if_free(self, pieces: Sequence[Argument]) -> None:
        for piece in pieces:
            if not self._conflict(piece):
                self._arguments[piece] = None

    def _conflict(self, piece: Argument) -> str | None:
        """Why the piece cannot join the frame. What the model itself predicted always can."""
        verb = self._verb or (Argument(self._position, self._position + 1, "V"),)
        was_predicted = self._was_predicted(piece)
        is_same_verb = self._predicted and self._verb == self._predicted.verb_pieces
        if any(spans_overlap(piece, part) for part in verb) and not (
            was_predicted and is_same_verb
        ):
            words = " ".join(word for part in verb for word in self._words[part.start : part.end])
            return (
                f"Its words include the predicate's, {words!r}. Leave those out, with … between "
                "the pieces on either side, or delete the row."
            )
        for other, row in self._arguments.items():
            if was_predicted and self._was_predicted(other):
                continue
            where = f"row {row.place.number}" if row else "another row"
            if spans_overlap(piece, other):
                return f"Its words overlap the {other.role} of {where}. Change or delete one."
            if piece.role == other.role and piece.role in self._labels.unique_roles:
                return (
                    f"The predicate has its {piece.role} in {where}, and can have only one. If "
                    "these are pieces of one argument, give both in one text, with … between them."
                )
        return None

    def _was_predicted(self, piece: Argument) -> bool:
        arguments = self._predicted.arguments if self._predicted else ()
        return any(piece == Argument(a.start, a.end, a.role) for a in arguments)

    def _pieces(self, whole: LabelledArgument, role: str) -> list[Argument]:
        assert self._predicted is not None
        return [_as_role(piece, role) for piece in pieces_of(whole, self._predicted)]

    def _pronouns(self, roles: dict[LabelledArgument, str]) -> Iterator[Argument]:
        """A relative pronoun takes its noun's new role, and goes when its noun does."""
        changed = {whole.role: role for whole, role in roles.items()}
        present = {base_role(argument.role) for argument in self._arguments}
        for piece in self._predicted.arguments if self._predicted else ():
            role = changed.get(base_role(piece.role), base_role(piece.role))
            if is_pronoun(piece.role) and role in present:
                yield _as_role(piece, role)

    def _note_additions(
        self, added: Sequence[PlacedArgument], missing: list[LabelledArgument], min_score: float
    ) -> None:
        for argument in added:
            text = f"has {argument.wording!r} as {argument.role}"
            if before := next((whole for whole in missing if whole.role == argument.role), None):
                missing.remove(before)
                text += f", not {before.clean_text!r}"
            self._note(argument.row, text)
        for whole in missing:
            if whole.score >= min_score:
                self._note(self._rows[0], f"loses its {whole.role}, {whole.clean_text!r}")

    def _note(self, row: Row, text: str) -> None:
        self._report.edits.append(Note(row.place, f"{self._words[self._position]!r} {text}"))


def _as_role(piece: LabelledArgument, role: str) -> Argument:
    """With its `C-` or `R-`, if it has one."""
    prefix = piece.role.removesuffix(base_role(piece.role))
    return Argument(piece.start, piece.end, prefix + role, head=piece.head_index)
