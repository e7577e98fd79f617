"""Characters into pieces of a line, and pieces into the lines of a column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from more_itertools import split_when
from simplemma import is_known

from srl_plugins.documents.extraction import superscript

BULLET = r"[•◦▪▫‣●○■□➢►✓·\x80-\x9f\ue000-\uf8ff]"
_LIST_MARKER = re.compile(
    rf"{BULLET}|[-–*o]|\(?(\d{{1,3}}(\.\d+)*|[a-zA-Z]|[ivx]+)[.):]|\[\d+\]|[QA]"
)
_INITIAL = re.compile(r"[\"'“‘]?[^\W\d_a-z]")
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)\]]*$")
# A gap this wide may be a gutter, or only a stretched space. A wider one is never a space.
_NARROW_GUTTER, _WIDEST_SPACE = 0.75, 4.0


class Character(NamedTuple):
    text: str
    follows_space: bool
    left: float
    right: float
    y: float
    size: float
    is_bold: bool


@dataclass(eq=False, slots=True)
class Line:
    """A line, or a piece of one. `y` is its baseline, and `size` that of most of its letters."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    # The sizes of its first and last letters, which may be small capitals or code.
    first_size: float
    last_size: float
    # Whether it starts with a raised number, as a footnote does.
    opens_note: bool = False
    # Where the text beside it starts.
    limit: float = float("inf")

    @property
    def ends_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-8:]) is not None

    @property
    def starts_in_lower_case(self) -> bool:
        return self.text.lstrip("([“‘\"'")[:1].islower()

    @property
    def is_prose(self) -> bool:
        """Whether it is longer than most labels and cells."""
        return self.text.count(" ") >= 3 or (len(self.text) > 12 and self.text[0] >= "\u3000")

    def append(self, piece: "Line") -> None:
        if len(piece.text) > len(self.text):
            self.size, self.y = piece.size, piece.y
        self.text = f"{self.text} {piece.text}"
        self.right, self.last_size = max(self.right, piece.right), piece.last_size
        self.is_bold &= piece.is_bold

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.y - other.y) < 0.5 * max(self.size, other.size)

    def is_just_above(self, other: "Line") -> bool:
        """Double spacing counts."""
        return 0.5 < (other.y - self.y) / self.size < 3 and self.overlaps(other)

    def has_size_of(self, other: "Line") -> bool:
        return abs(self.size - other.size) <= 0.06 * self.size


@dataclass
class Page:
    """Its `lines` are in the order in which the file draws them."""

    number: int
    height: float
    lines: list[Line]


def body_size(pages: Iterable[Page]) -> float:
    """The size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def join_characters(characters: Iterable[Character]) -> list[Line]:
    """Pieces of lines, which end at every gap that could separate two columns."""
    pieces: list[list[Character]] = []
    for character in characters:
        if pieces and _goes_on(pieces[-1], character):
            pieces[-1].append(character)
        else:
            pieces.append([character])
    return [line for line in map(_piece, pieces) if line.text]


def _goes_on(piece: list[Character], character: Character) -> bool:
    last = piece[-1]
    size = max(last.size, character.size)
    if len(piece) <= 2 and last.size > 1.8 * character.size and last.text.isupper():
        return False  # a large initial, which `join_drop_caps` places
    is_level = abs(character.y - last.y) < 0.6 * size
    return is_level and -2 * size < character.left - last.right < _NARROW_GUTTER * size


def _piece(characters: list[Character]) -> Line:
    [((size, y), _)] = Counter((c.size, round(c.y)) for c in characters).most_common(1)
    spaced = [characters[0].text] + [
        f" {c.text}" if c.follows_space or c.left - last.right > 0.3 * c.size else c.text
        for last, c in pairwise(characters)
    ]
    if len(characters) > 2 and all(part[0] == " " and part[1:].isalpha() for part in spaced[1:]):
        spaced = _without_letter_spacing(characters)
    raised = [c.size < 0.9 * size and c.y < y - 0.15 * size for c in characters]
    text = ""
    for is_raised, run in groupby(zip(raised, spaced, strict=True), lambda pair: pair[0]):
        part = "".join(letters for _, letters in run)
        text += superscript(part, text[-8:]) if is_raised else part
    is_bold = all(c.is_bold for c in characters if c.text.isalpha()) and characters[-1].is_bold
    right = max(c.right for c in characters[-3:])
    sizes = [c.size for c, is_raised in zip(characters, raised, strict=True) if not is_raised]
    left = characters[0].left
    return Line(text.strip(), left, right, y, size, is_bold, sizes[0], sizes[-1], raised[0])


def _without_letter_spacing(characters: list[Character]) -> list[str]:
    """In a heading whose letters stand apart, the words stand further apart."""
    gaps = [c.left - last.right for last, c in pairwise(characters)]
    usual = median(gaps)
    return [
        " " * (gap > usual + 0.15 * c.size) + c.text
        for gap, c in zip([usual, *gaps], characters, strict=True)
    ]


def rows(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines that share a baseline, from the top down and from left to right."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if found and line.y - found[-1][0].y < 0.5 * min(line.size, found[-1][0].size) + 1:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]


def join_drop_caps(lines: list[Line], text_size: float) -> list[Line]:
    """A large initial joins the highest of the lines that start beside it."""
    joined = set()
    large = (line for line in lines if line.size > 1.8 * text_size)
    for cap in (line for line in large if _INITIAL.fullmatch(line.text)):
        beside = [
            line
            for line in lines
            if cap.size > 1.8 * line.size
            and -0.8 * cap.size < line.y - cap.y < line.size
            and -line.size < line.left - cap.right < 1.5 * line.size
        ]
        if first := min(beside, key=lambda line: line.y, default=None):
            first.text = cap.text + " " * _is_word(cap.text[-1], first.text) + first.text
            for line in beside:
                line.left = cap.left
            joined.add(cap)
    return [line for line in lines if line not in joined]


def _is_word(initial: str, text: str) -> bool:
    """Whether it is the A of "A storm", and not that of "After"."""
    rest = re.split(r"\W", text)[0].lower()
    return initial in "AI" and bool(rest) and not is_known(initial.lower() + rest, "en")


def join_pieces(pieces: Sequence[Line]) -> list[Line]:
    """Joins the pieces that only a wide space separates, in the place of the first."""
    pieces = list(_join_stretched(pieces))
    all_rows, joined = rows(pieces), set()
    # A cell's lines are drawn one below another, however close the next cell is.
    stacked = {
        piece
        for above, below in pairwise(pieces)
        if above.is_just_above(below) and abs(above.left - below.left) < 1
        for piece in (above, below)
    }
    for number, row in enumerate(all_rows):
        line = row[0]
        for piece in row[1:]:
            starts_cell = piece in stacked and not _LIST_MARKER.fullmatch(line.text)
            if not starts_cell and _is_space(
                line, piece, all_rows[max(0, number - 6) : number + 7]
            ):
                line.append(piece)
                joined.add(piece)
            else:
                line.limit, line = piece.left - piece.size / 2, piece
    return [piece for piece in pieces if piece not in joined]


def _join_stretched(pieces: Sequence[Line]) -> Iterator[Line]:
    """A justified line may be single words, evenly spread up to the edge of its column."""
    edges = Counter(round(piece.right) for piece in pieces if piece.is_prose)

    def ends_run(word: Line, following: Line) -> bool:
        is_next = word.is_level_with(following) and word.right < following.left
        return not is_next or " " in word.text + following.text

    for first, *others in split_when(pieces, ends_run):
        gaps = [following.left - word.right for word, following in pairwise([first, *others])]
        right = round((others or [first])[-1].right)
        is_even = bool(gaps) and max(gaps) - min(gaps) < 0.2 * first.size
        if is_even and sum(edges[right + shift] for shift in (-1, 0, 1)) >= 3:
            while others:
                first.append(others.pop(0))
        yield from (first, *others)


def _is_space(line: Line, piece: Line, nearby: list[list[Line]]) -> bool:
    """Unlike a space, a gutter goes on in the rows around it, where text starts at its edge."""
    gap = (piece.left - line.right) / min(line.size, piece.size)
    if _LIST_MARKER.fullmatch(line.text):
        return gap < 2 * _WIDEST_SPACE
    if gap < _NARROW_GUTTER:
        return True
    if abs(line.last_size / piece.first_size - 1) > 0.15 and (line.is_prose or piece.is_prose):
        return False
    edges = list(_column_edges(line, piece, nearby))
    if len(edges) >= 3 or (len(edges) == 2 and gap > 1.5):
        return False
    # A stretched space has a whole line of the column above or below it.
    spanning = (
        other.left < line.right and other.right > piece.left
        for row in nearby
        for other in row
        if abs(other.y - piece.y) < 1.6 * piece.size
    )
    return gap < 1.5 or (gap < _WIDEST_SPACE and any(spanning))


def _column_edges(line: Line, piece: Line, nearby: list[list[Line]]) -> Iterator[Line]:
    """The pieces that start where `piece` does, or an indent away, in unbroken rows around it."""
    here = next(number for number, row in enumerate(nearby) if piece in row)
    yield piece
    for side in nearby[here + 1 :], nearby[:here][::-1]:
        for row in side:
            gap_start = max(line.right, piece.left - 3 * piece.size)
            inside = [p for p in row if p.right > piece.left - piece.size / 2]
            if inside and inside[0].left < gap_start:
                break
            if inside and abs(inside[0].left - piece.left) < 2 * piece.size:
                yield inside[0]
