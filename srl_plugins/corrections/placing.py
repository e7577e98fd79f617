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
_MOST_READINGS = 1000
# Mending takes no more characters than this from an argument, beyond its own length.
_MOST_MENDED = 100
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
class Claim:
    """What a row says of an argument.

    Attributes:
        predicted: the model's whole arguments of the row's predicate.
        readings: the places of its text in the sentence.
        unedited: the model's arguments that have its text, those with its role first.
    """

    row: Row
    predicate: int
    predicted: Sequence[LabelledArgument]
    start: int | None
    end: int | None
    readings: list[Pieces]
    unedited: list[LabelledArgument]


class Placer:
    """Takes all the claims of a sentence before it places any.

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
        self._first = {start: word for word, (start, _) in enumerate(characters)}
        self._after = {end: word + 1 for word, (_, end) in enumerate(characters)}
        self._predicted = {(argument.start, argument.end) for argument in predicted}
        self._votes = Counter({0: 1} if starts_document else {})

    def claim(self, row: Row, predicate: int, predicted: Sequence[LabelledArgument]) -> Claim:
        start, end = (as_count(row[column], column) for column in ("char_start", "char_end"))
        if start is not None and end is not None and start >= end:
            raise EditError(f"Its char_start, {start}, is not less than its char_end, {end}.")
        text, role = row["text"], long_role(row["role"])
        readings = self._readings(text, predicate)
        unedited = [a for a in predicted if typing_key(a.clean_text) == typing_key(text)]
        if not (readings or unedited):
            width = None if start is None or end is None else end - start
            unedited = [
                argument
                for argument in predicted
                if may_be_converted(text, argument.clean_text)
                and (self._width(argument) == width or (not width and argument.role == role))
            ]
        unedited.sort(key=lambda argument: argument.role != role)
        claim = Claim(row, predicate, predicted, start, end, readings, unedited)
        self._vote(claim)
        return claim

    def shows_mending(self, claim: Claim) -> bool:
        """Whether mended layout is the one way to explain the offsets of an unedited text."""
        if not claim.unedited or claim.start is None or claim.end is None or self._fits(claim):
            return False
        return self._may_be_mended(claim) and not self._other_words(claim)

    def place(self, claim: Claim, is_mended: bool) -> tuple[Pieces, bool]:
        """The argument's words, and whether its offsets may hold an edit that was not used."""
        if fitting := self._fits(claim):
            return fitting[0], False
        by_offsets = self._by_offsets(claim)
        is_stale = any(span in self._predicted for span in by_offsets)
        if not claim.row["text"]:
            if len(by_offsets) == 1 and not (is_stale or is_mended):
                return (by_offsets[0],), False
            raise EditError("It has a role and no text. Give the text, or delete the row.")
        if claim.start is None or claim.end is None:
            return self._by_text(claim), False
        if claim.unedited and (
            claim.unedited[0].role == long_role(claim.row["role"]) or not is_stale
        ):
            return self._with_unedited_text(claim, is_mended)
        pieces = self._by_text(claim)
        if len(by_offsets) == 1 and not (is_stale or is_mended):
            raise self._conflict(claim, by_offsets[0])
        return pieces, False

    def wording(self, pieces: Pieces) -> str:
        return " … ".join(self._text[slice(*self._extent([piece]))] for piece in pieces)

    def _with_unedited_text(self, claim: Claim, is_mended: bool) -> tuple[Pieces, bool]:
        assert claim.start is not None and claim.end is not None
        original = self._nearest(claim)
        others = self._other_words(claim)
        if self._may_be_mended(claim) and (is_mended or not others):
            return _span_of(original), claim.end - claim.start != self._width(original)
        if len(others := self._by_offsets(claim)) != 1:
            raise EditError(
                f"Its offsets, {claim.start} to {claim.end}, do not fit its text, and enclose no "
                "other whole words. Restore or empty them, and correct the text."
            )
        score = as_score(claim.row["score"])
        if score is None or abs(score - original.score) > _SAME_SCORE:  # another model's row
            raise self._conflict(claim, others[0])
        return (others[0],), False

    def _by_text(self, claim: Claim) -> Pieces:
        text = claim.row["text"]
        if claim.unedited:
            return _span_of(self._nearest(claim))
        if not (readings := claim.readings):
            raise EditError(
                f"Its text, {text!r}, is not in the sentence as whole words. Copy them from the "
                "sentence, with … between pieces that stand apart."
            )
        near = [pieces for pieces in readings if self._overlaps_offsets(claim, pieces)]
        spans = self.search.in_same_case([pieces[0] for pieces in near or readings], text)
        if len(chosen := [pieces for pieces in near or readings if pieces[0] in spans]) == 1:
            return chosen[0]
        starts = sorted({self._extent(pieces)[0] + self._shifts()[0] for pieces in readings})
        raise EditError(
            f"Its text, {text!r}, stands more than once in the sentence. Give as its char_start "
            f"{' or '.join(map(str, starts))}, and empty char_end. A wide table cannot say which."
        )

    def _readings(self, text: str, predicate: int) -> list[Pieces]:
        readings: list[Pieces] = [(span,) for span in self.search.find(text)]
        if not readings and len(parts := _GAP.split(text)) > 1:
            choices = islice(product(*map(self.search.find, parts)), _MOST_READINGS)
            readings = [c for c in choices if all(a[1] <= b[0] for a, b in pairwise(c))]
        apart = [r for r in readings if not any(start <= predicate < end for start, end in r)]
        return apart or readings

    def _vote(self, claim: Claim) -> None:
        """Each offset votes for the starts of the sentence that would explain it."""
        if claim.start is None or claim.end is None:
            return
        width = claim.end - claim.start
        likely = [a for a in claim.predicted if self._width(a) == width or a in claim.unedited[:1]]
        for side, offset in enumerate((claim.start, claim.end)):
            weights = {offset - self._extent(pieces)[side]: 2 for pieces in claim.readings}
            weights |= {offset - self._extent(_span_of(a))[side]: 3 for a in likely}
            self._votes.update({shift: weight for shift, weight in weights.items() if shift >= 0})

    def _shifts(self) -> list[int]:
        """The likeliest starts of the sentence in its document."""
        most = max(self._votes.values(), default=0)
        return [shift for shift, votes in self._votes.items() if votes == most] or [0]

    def _fits(self, claim: Claim) -> list[Pieces]:
        """The readings of the text that the offsets agree with."""
        if claim.start is None and claim.end is None:
            return []
        return [
            pieces
            for pieces in [*map(_span_of, claim.unedited), *claim.readings]
            for shift in self._shifts()
            if claim.start in (None, self._extent(pieces)[0] + shift)
            and claim.end in (None, self._extent(pieces)[1] + shift)
        ]

    def _by_offsets(self, claim: Claim) -> list[WordSpan]:
        if claim.start is None or claim.end is None:
            return []
        bounds = ((claim.start - shift, claim.end - shift) for shift in self._shifts())
        spans = ((self._first.get(start), self._after.get(end)) for start, end in bounds)
        return list(unique_everseen((a, b) for a, b in spans if a is not None and b is not None))

    def _other_words(self, claim: Claim) -> list[WordSpan]:
        """The readings of the offsets that differ from the unedited text in more than marks."""
        original = self._nearest(claim)
        before = set(range(original.start, original.end))
        return [
            span
            for span in self._by_offsets(claim)
            if any(any(map(str.isalnum, self._words[word])) for word in before ^ set(range(*span)))
        ]

    def _may_be_mended(self, claim: Claim) -> bool:
        assert claim.start is not None and claim.end is not None
        original = self._nearest(claim)
        width = self._width(original)
        ligatures = len(_LIGATURE.findall(self._text, *self._extent(_span_of(original))))
        return width - ligatures <= claim.end - claim.start <= 2 * width + _MOST_MENDED

    def _nearest(self, claim: Claim) -> LabelledArgument:
        same_role = [a for a in claim.unedited if a.role == claim.unedited[0].role]
        if claim.start is None:
            return same_role[0]
        start = claim.start - self._shifts()[0]
        return min(same_role, key=lambda a: abs(self._characters[a.start][0] - start))

    def _overlaps_offsets(self, claim: Claim, pieces: Pieces) -> bool:
        if claim.start is None or claim.end is None:
            return False
        start, end = self._extent(pieces)
        return any(start + by < claim.end and claim.start < end + by for by in self._shifts())

    def _conflict(self, claim: Claim, span: WordSpan) -> EditError:
        return EditError(
            f"Its text is {claim.row['text']!r}, but its offsets enclose "
            f"{self.wording((span,))!r}. {_EMPTY_OFFSETS}"
        )

    def _extent(self, pieces: Sequence[WordSpan]) -> tuple[int, int]:
        return self._characters[pieces[0][0]][0], self._characters[pieces[-1][1] - 1][1]

    def _width(self, argument: LabelledArgument) -> int:
        start, end = self._extent(_span_of(argument))
        return end - start


def _span_of(argument: LabelledArgument) -> Pieces:
    return ((argument.start, argument.end),)
