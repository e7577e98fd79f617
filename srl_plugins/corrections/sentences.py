"""One sentence's rows, matched against the model's frames for it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.corpus.formats import predictions
from srl_plugins.corpus.roles import long_role
from srl_plugins.corpus.sentence import Source
from srl_plugins.corpus.word_search import typing_key
from srl_plugins.corrections.cells import as_count
from srl_plugins.corrections.frames import FrameCorrector, PlacedArgument
from srl_plugins.corrections.labels import Labels
from srl_plugins.corrections.placing import Placer, RowArgument
from srl_plugins.corrections.report import EditError, Note, Report
from srl_plugins.corrections.sheet import Row, SheetSentence
from srl_plugins.predictors.inputs import Passage
from srl_plugins.results import LabelledFrame, LabelledSentence
from srl_plugins.tables import RowMaker

_UNREAD_OFFSETS = (
    "Its offsets are wider than its text, as they are where layout was mended, so the text is "
    "used. To change an argument's words, edit its text."
)
_LIGHT_VERB = (
    "Its predicate is a light verb, whose rows show the arguments of its noun. Correct those in a "
    "table that is made without --verbs-only."
)


class SentenceRows:
    """Reading the rows comes before `corrected`, which needs facts of the whole table.

    Attributes:
        predicted: what the model makes of the sentence.
        rows: by their predicate's position.
    """

    def __init__(
        self, sheet: SheetSentence, passage: Passage, predicted: LabelledSentence, report: Report
    ) -> None:
        self.id, self.passage, self.predicted, self._report = sheet.id, passage, predicted, report
        self.place, self.index = sheet.rows[0].place, sheet.index
        self._frames = {frame.index: frame for frame in predicted.frames}
        arguments_of = {
            i: frame.with_noun_roles().whole_arguments for i, frame in self._frames.items()
        }
        self._placer = Placer(
            sheet.text,
            passage.spans,
            predicted.words,
            [argument for arguments in arguments_of.values() for argument in arguments],
            starts_document=sheet.index == "0",
        )
        self.rows: dict[int, list[Row]] = defaultdict(list)
        self._row_arguments: list[RowArgument] = []
        for row in sheet.rows:
            with report.refusing(row.place):
                self.rows[position := self._position(row)].append(row)
                if row["role"]:
                    self._row_arguments.append(
                        self._placer.read(row, position, arguments_of.get(position, ()))
                    )
                elif row["text"]:
                    raise EditError("It has a text and no role. Give the role, or delete the row.")

    @property
    def shows_mending(self) -> bool:
        return any(map(self._placer.shows_mending, self._row_arguments))

    @property
    def has_noun_roles(self) -> bool:
        """Whether a light verb's rows have its noun's arguments, as under `--verbs-only`."""
        return any(
            row_arguments and all(row_arguments)
            for row_arguments in map(self._rows_of_noun_roles, self.rows)
        )

    def corrected(self, labels: Labels, maker: RowMaker, is_mended: bool) -> Sentence:
        """`maker` has the table's filters. What they left out stays as the model has it."""
        placed: dict[int, list[PlacedArgument]] = defaultdict(list)
        for given in self._without_noun_roles(maker) if maker.verbs_only else self._row_arguments:
            with self._report.refusing(given.row.place):
                role = labels.role(given.row["role"])
                pieces, has_unread_offsets = self._placer.place(given, is_mended)
                wording = self._placer.wording(pieces)
                placed[given.predicate].append(PlacedArgument(given.row, role, pieces, wording))
                if has_unread_offsets:
                    self._report.unused.append(Note(given.row.place, _UNREAD_OFFSETS))
        words = self.passage.sentence.words
        frames = [
            FrameCorrector(
                words, position, rows, self._frames.get(position), labels, self._report
            ).corrected(placed[position], maker.min_score)
            for position, rows in self.rows.items()
        ]
        frames += self._filtered_out(maker)
        frames.sort(key=lambda frame: frame.predicate)
        source = Source(predictions.NAME, self.place.source, self.place.number)
        return Sentence(words, tuple(frames), labelled=True, source=source)

    def _rows_of_noun_roles(self, position: int, min_score: float = 0) -> list[RowArgument | None]:
        """For each argument that a light verb takes from its noun, the row that still has it."""
        frame = self._frames.get(position)
        if not frame or any(
            row["roleset"] not in ("", frame.roleset) for row in self.rows[position]
        ):
            return []
        row_arguments = {
            given.unedited[0]: given
            for given in self._row_arguments
            if given.predicate == position
            and given.unedited
            and given.unedited[0].role == long_role(given.row["role"])
        }
        taken = set(frame.with_noun_roles().whole_arguments).difference(frame.whole_arguments)
        return [row_arguments.get(argument) for argument in taken if argument.score >= min_score]

    def _without_noun_roles(self, maker: RowMaker) -> list[RowArgument]:
        of_nouns = []
        for position, rows in self.rows.items():
            of_nouns += (row_arguments := self._rows_of_noun_roles(position, maker.min_score))
            if not all(row_arguments):
                self._report.refusals.append(Note(rows[0].place, _LIGHT_VERB))
        return [given for given in self._row_arguments if given not in of_nouns]

    def _filtered_out(self, maker: RowMaker) -> Iterator[Frame]:
        """The model's frames that never had rows. The others without rows were deleted."""
        corpus_frames = self.predicted.to_sentence().labelled_frames
        for frame, corpus_frame in zip(self.predicted.frames, corpus_frames, strict=True):
            if frame.index in self.rows:
                continue
            if maker.keeps(frame):
                self._report.edits.append(Note(self.place, _deletion(frame)))
            else:
                yield replace(corpus_frame, factual_score=None, lemma=None)

    def _position(self, row: Row) -> int:
        words, word = self.predicted.words, row["predicate"]
        index = as_count(row["predicate_index"], "predicate_index")
        if index is not None and index < len(words):
            if not word or typing_key(words[index]) == typing_key(word):
                return index
        elif not word:
            raise EditError(f"Its predicate_index is {index}, in a sentence of {len(words)} words.")
        found = [start for start, end in self._placer.search.find(word) if end == start + 1]
        if not found:
            raise EditError(f"Its predicate, {word!r}, is not one word of the sentence.")
        if index is None and len(found) == 1:
            return found[0]
        given = "" if index is None else f", not {index}"
        raise EditError(
            f"Its predicate, {word!r}, has the predicate_index "
            f"{' or '.join(map(str, found))}{given}. Give that, or change the predicate."
        )


def _deletion(frame: LabelledFrame) -> str:
    return f"{frame.verb!r} (word {frame.index}) has no rows, so it is no predicate"
