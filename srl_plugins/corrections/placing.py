"""Which words an argument's row stands for, by its `text` and its offsets.

A table does not say which of the two was edited. The model's own arguments tell: the one that
still matches them is stale. Offsets count in the document, so the sentence's start there is found
by a vote of its rows. Where layout was mended, offsets are wider than the text, and cannot be read.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product

from more_itertools import unique_everseen

from srl_plugins.corpus.roles import long_role
from srl_plugins.corpus.word_search import WordSearch, WordSpan, typing_key
from srl_plugins.corrections.cells import as_count, as_score, may_be_converted
from srl_plugins.corrections.report import EditError
from srl_plugins.corrections.sheet import Row
from srl_plugins.lexicon.role_names import base_role
from srl_plugins.results import LabelledArgument, LabelledFrame

# An argument's pieces, in order.
Pieces = tuple[WordSpan, ...]

_GAP = re.compile(r"…|\.\.\.")
_LIGATURE = re.compile(r"f(?=[fil])|st")
_MAX_MATCHES = 1000
# Mending takes no more characters than this from an argument, beyond its own length.
_MAX_MENDED_CHARACTERS = 100
# The same model gives the same argument a score this near, in any precision.
_SAME_SCORE = 0.03
_EMPTY_OFFSETS = "Make them agree, or empty char_start and char_end."


def is_pronoun(role: str) -> bool:
    return "R-" in role.removesuffix(base_role(role))


def pieces_of(whole: LabelledArgument, frame: LabelledFrame) -> list[LabelledArgument]:
    """The model's arguments behind one of a frame's `whole_arguments`."""
    same = [piece for piece in frame.arguments if base_role(piece.role) == whole.role]
    inside = [p for p in same if whole.start <= p.start < whole.end and not is_pronoun(p.role)]
    return inside or [piece for piece in same if is_pronoun(piece.role)]


@dataclass(frozen=True)
class RowArgument:
    """What a row says of an argument.

    Attributes:
        predicted: the model's whole arguments of the row's predicate.
        matches: the places of its text in the sentence.
        unedited: the model's arguments that have its text, those with its role first.
    """

    row: Row
    predicate: int
    predicted: Sequence[LabelledArgument]
    start: int | None
    end: int | None
    matches: list[Pieces]
    unedited: list[LabelledArgument]


class Placer:
    """Reads all the rows of a sentence before it places any.

    Args:
        characters: each word's start and end in the sentence.
        predicted: the model's whole arguments of all its predicates.
    """

    def __init__(
        self,
        text: str,
        characters: Sequence[tuple[int, int]],
        words: Sequence[str],
        predicted: Sequence[LabelledArgument],
        starts_document: bool,
    ) -> None:
        self._text, self._characters, self._words = text, characters, words
        self.search = WordSearch(words)
        self._word_starting_at = {start: word for word, (start, _) in enumerate(characters)}
        self._word_after = {end: word + 1 for word, (_, end) in enumerate(characters)}
        self._predicted = {(argument.start, argument.end) for argument in predicted}
        self._votes = Counter({0: 1} if starts_document else {})

    def read(self, row: Row, predicate: int, predicted: Sequence[LabelledArgument]) -> RowArgument:
        start, end = (as_count(row[column], column) for column in ("char_start", "char_end"))
        if start is not None and end is not None and start >= end:
            raise EditError(f"Its char_start, {start}, is not less than its char_end, {end}.")
        text, role = row["text"], long_role(row["role"])
        matches = self._text_matches(text, predicate)
        unedited = [a for a in predicted if typing_key(a.clean_text) == typing_key(text)]
        if not (matches or unedited):
            width = None if start is None or end is None else end - start
            unedited = [
                argument
                for argument in predicted
                if may_be_converted(text, argument.clean_text)
                and (self._width(argument) == width or (not width and argument.role == role))
            ]
        unedited.sort(key=lambda argument: argument.role != role)
        given = RowArgument(row, predicate, predicted, start, end, matches, unedited)
        self._vote(given)
        return given

    def shows_mending(self, given: RowArgument) -> bool:
        """Whether mended layout is the one way to explain the offsets of an unedited text."""
        if (
            not given.unedited
            or given.start is None
            or given.end is None
            or self._matches_at_offsets(given)
        ):
            return False
        return self._may_be_mended(given) and not self._other_words(given)

    def place(self, given: RowArgument, is_mended: bool) -> tuple[Pieces, bool]:
        """The argument's words, and whether its offsets may hold an edit that was not used."""
        if fitting := self._matches_at_offsets(given):
            return fitting[0], False
        by_offsets = self._by_offsets(given)
        is_stale = any(span in self._predicted for span in by_offsets)
        if not given.row["text"]:
            if len(by_offsets) == 1 and not (is_stale or is_mended):
                return (by_offsets[0],), False
            raise EditError("It has a role and no text. Give the text, or delete the row.")
        if given.start is None or given.end is None:
            return self._by_text(given), False
        if given.unedited and (
            given.unedited[0].role == long_role(given.row["role"]) or not is_stale
        ):
            return self._with_unedited_text(given, is_mended)
        pieces = self._by_text(given)
        if len(by_offsets) == 1 and not (is_stale or is_mended):
            raise self._conflict(given, by_offsets[0])
        return pieces, False

    def wording(self, pieces: Pieces) -> str:
        return " … ".join(self._text[slice(*self._extent([piece]))] for piece in pieces)

    def _with_unedited_text(self, given: RowArgument, is_mended: bool) -> tuple[Pieces, bool]:
        assert given.start is not None and given.end is not None
        original = self._nearest(given)
        others = self._other_words(given)
        if self._may_be_mended(given) and (is_mended or not others):
            return _span_of(original), given.end - given.start != self._width(original)
        if len(others := self._by_offsets(given)) != 1:
            raise EditError(
                f"Its offsets, {given.start} to {given.end}, do not fit its text, and enclose no "
                "other whole words. Restore or empty them, and correct the text."
            )
        score = as_score(given.row["score"])
        if score is None or abs(score - original.score) > _SAME_SCORE:  # another model's row
            raise self._conflict(given, others[0])
        return (others[0],), False

    def _by_text(self, given: RowArgument) -> Pieces:
        text = given.row["text"]
        if given.unedited:
            return _span_of(self._nearest(given))
        if not (matches := given.matches):
            raise EditError(
                f"Its text, {text!r}, is not in the sentence as whole words. Copy them from the "
                "sentence, with … between pieces that stand apart."
            )
        near = [pieces for pieces in matches if self._overlaps_offsets(given, pieces)]
        spans = self.search.in_same_case([pieces[0] for pieces in near or matches], text)
        if len(chosen := [pieces for pieces in near or matches if pieces[0] in spans]) == 1:
            return chosen[0]
        starts = sorted(
            {self._extent(pieces)[0] + self._sentence_starts()[0] for pieces in matches}
        )
        raise EditError(
            f"Its text, {text!r}, stands more than once in the sentence. Give as its char_start "
            f"{' or '.join(map(str, starts))}, and empty char_end. A wide table cannot say which."
        )

    def _text_matches(self, text: str, predicate: int) -> list[Pieces]:
        matches: list[Pieces] = [(span,) for span in self.search.find(text)]
        if not matches and len(parts := _GAP.split(text)) > 1:
            choices = islice(product(*map(self.search.find, parts)), _MAX_MATCHES)
            matches = [c for c in choices if all(a[1] <= b[0] for a, b in pairwise(c))]
        apart = [r for r in matches if not any(start <= predicate < end for start, end in r)]
        return apart or matches

    def _vote(self, given: RowArgument) -> None:
        """Each offset votes for the starts of the sentence that would explain it."""
        if given.start is None or given.end is None:
            return
        width = given.end - given.start
        likely = [a for a in given.predicted if self._width(a) == width or a in given.unedited[:1]]
        for side, offset in enumerate((given.start, given.end)):
            weights = {offset - self._extent(pieces)[side]: 2 for pieces in given.matches}
            weights |= {offset - self._extent(_span_of(a))[side]: 3 for a in likely}
            self._votes.update(
                {
                    sentence_start: weight
                    for sentence_start, weight in weights.items()
                    if sentence_start >= 0
                }
            )

    def _sentence_starts(self) -> list[int]:
        """The likeliest starts of the sentence in its document."""
        most = max(self._votes.values(), default=0)
        return [
            sentence_start for sentence_start, votes in self._votes.items() if votes == most
        ] or [0]

    def _matches_at_offsets(self, given: RowArgument) -> list[Pieces]:
        """The matches of the text that the offsets agree with."""
        if given.start is None and given.end is None:
            return []
        return [
            pieces
            for pieces in [*map(_span_of, given.unedited), *given.matches]
            for sentence_start in self._sentence_starts()
            if given.start in (None, self._extent(pieces)[0] + sentence_start)
            and given.end in (None, self._extent(pieces)[1] + sentence_start)
        ]

    def _by_offsets(self, given: RowArgument) -> list[WordSpan]:
        if given.start is None or given.end is None:
            return []
        bounds = (
            (given.start - sentence_start, given.end - sentence_start)
            for sentence_start in self._sentence_starts()
        )
        spans = (
            (self._word_starting_at.get(start), self._word_after.get(end)) for start, end in bounds
        )
        return list(unique_everseen((a, b) for a, b in spans if a is not None and b is not None))

    def _other_words(self, given: RowArgument) -> list[WordSpan]:
        """The spans at the offsets that differ from the unedited text in more than marks."""
        original = self._nearest(given)
        before = set(range(original.start, original.end))
        return [
            span
            for span in self._by_offsets(given)
            if any(any(map(str.isalnum, self._words[word])) for word in before ^ set(range(*span)))
        ]

    def _may_be_mended(self, given: RowArgument) -> bool:
        assert given.start is not None and given.end is not None
        original = self._nearest(given)
        width = self._width(original)
        ligatures = len(_LIGATURE.findall(self._text, *self._extent(_span_of(original))))
        return width - ligatures <= given.end - given.start <= 2 * width + _MAX_MENDED_CHARACTERS

    def _nearest(self, given: RowArgument) -> LabelledArgument:
        same_role = [a for a in given.unedited if a.role == given.unedited[0].role]
        if given.start is None:
            return same_role[0]
        start = given.start - self._sentence_starts()[0]
        return min(same_role, key=lambda a: abs(self._characters[a.start][0] - start))

    def _overlaps_offsets(self, given: RowArgument, pieces: Pieces) -> bool:
        if given.start is None or given.end is None:
            return False
        start, end = self._extent(pieces)
        return any(
            start + by < given.end and given.start < end + by for by in self._sentence_starts()
        )

    def _conflict(self, given: RowArgument, span: WordSpan) -> EditError:
        return EditError(
            f"Its text is {given.row['text']!r}, but its offsets enclose "
            f"{self.wording((span,))!r}. {_EMPTY_OFFSETS}"
        )

    def _extent(self, pieces: Sequence[WordSpan]) -> tuple[int, int]:
        return self._characters[pieces[0][0]][0], self._characters[pieces[-1][1] - 1][1]

    def _width(self, argument: LabelledArgument) -> int:
        start, end = self._extent(_span_of(argument))
        return end - start


def _span_of(argument: LabelledArgument) -> Pieces:
    return ((argument.start, argument.end),)
