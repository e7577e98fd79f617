"""Lines into paragraphs, which run on over columns and pages, and past footnotes and figures."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from more_itertools import split_when

from srl_plugins.documents.extraction import TextBuilder
from srl_plugins.documents.page_layout.lines import (
    BULLET,
    Line,
    Page,
    body_size,
    join_drop_caps,
    join_pieces,
)
from srl_plugins.documents.page_layout.margins import (
    remove_line_numbers,
    remove_running_heads,
    remove_watermarks,
)
from srl_plugins.documents.page_layout.order import reading_order

_BULLET = re.compile(rf"{BULLET}\s*")
# These also start a wrapped line now and then.
_ITEM = re.compile(r"([-–*o]|\d{1,3}[.)])\s+")
_LETTERED_ITEM = re.compile(r"\(?([a-z]|[ivx]+|\d{1,2})[.)]\s")
_ITEM_IN_SENTENCE = re.compile(r"\s\(([a-z]|[ivx]+|\d)\)\s[^.]*[;,]( and| or)?$")
_CAPTION = re.compile(
    r"(figure|fig\.|table|exhibit|chart)\s*[\dA-Z][\d.]*\s*[:.|—–]\s", re.IGNORECASE
)
_LEADERS = re.compile(r"(?: ?[._\-–=]){5,}")
_NO_SPACE_AFTER = re.compile(r"(\S[–—]|[\u3000-\u9fff\uff00-\uffef]|\u00ad)$")
_INSIDE_ADDRESS = re.compile(r"((://|www\.)(\S*[/-])?|%20\S*-|\w@)$")
# How many paragraphs and pages may stand between the two parts of a sentence.
_MOST_SKIPPED, _MOST_PAGES = 200, 3


@dataclass(slots=True)
class _PlacedLine:
    line: Line
    page: int
    # The edges of its column, and the distance between the lines of a paragraph there.
    left: float
    right: float
    leading: float
    # Whether its letters are larger than those of most of the text.
    is_large: bool

    def is_full(self, following: Line) -> bool:
        """Whether it may have been wrapped before `following`. Some text is wrapped early."""
        word = following.text.split(" ", 1)[0] if following.text[0] < "\u3000" else " "
        width = (following.right - following.left) * (len(word) + 1) / len(following.text)
        return self.right - self.line.right - width < 0.2 * (self.right - self.left)


_Paragraph = list[_PlacedLine]


def running_text(pages: Sequence[Page]) -> TextBuilder:
    for page in pages:
        remove_watermarks(page)
        remove_line_numbers(page)
    remove_running_heads(pages)
    for page in pages:
        lines = join_pieces(join_drop_caps(page.lines, body_size([page])))
        page.lines = reading_order([line for line in lines if re.search(r"\w", line.text)])
    paragraphs: list[_Paragraph] = []
    previous: _Paragraph = []
    for placed in _placed_lines(pages):
        paragraph = _continued(previous, paragraphs, placed)
        if paragraph is None:
            paragraphs.append(paragraph := [])
        paragraph.append(placed)
        previous = paragraph
    text = TextBuilder()
    for paragraph in paragraphs:
        _write(paragraph, text)
    return text


def _placed_lines(pages: Sequence[Page]) -> Iterator[_PlacedLine]:
    blocks = [list(split_when(page.lines, _starts_block)) for page in pages]
    text_size = body_size(pages)
    leadings = _leadings([block for page in blocks for block in page])
    for page, page_blocks in zip(pages, blocks, strict=True):
        wrapped = [block for block in page_blocks if _wraps(block)]
        for block in page_blocks:
            left, right = min(line.left for line in block), max(line.right for line in block)
            wraps = _wraps(block)
            if not wraps:  # a list or an address shows nothing of its column's width
                near = (other for other in wrapped if other[0].overlaps(block[0]))
                nearest = min(near, key=lambda other: abs(other[0].y - block[0].y), default=block)
                right = max(right, *(line.right for line in nearest))
            leading = min((below.y - line.y for line, below in wraps), default=0)
            for line in block:
                usual = max(leading, leadings.get(line.size, 1.3 * line.size))
                is_large = line.size > 1.06 * text_size
                yield _PlacedLine(line, page.number, left, min(right, line.limit), usual, is_large)


def _starts_block(line: Line, following: Line) -> bool:
    return not line.is_just_above(following) or abs(line.size / following.size - 1) > 0.15


def _wraps(block: list[Line]) -> list[tuple[Line, Line]]:
    """The pairs of lines that a sentence plainly runs over."""
    return [
        (line, below)
        for line, below in pairwise(block)
        if line.is_prose and below.starts_in_lower_case and not line.ends_sentence
    ]


def _leadings(blocks: list[list[Line]]) -> dict[float, float]:
    """The usual distance between a paragraph's lines, for each size of font."""
    pairs = [pair for block in blocks for pair in _wraps(block)]
    distances: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for line, below in pairs or (pair for block in blocks for pair in pairwise(block)):
        distances[line.size][below.y - line.y] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in distances.items()}


def _continued(
    previous: _Paragraph, paragraphs: list[_Paragraph], placed: _PlacedLine
) -> _Paragraph | None:
    """The paragraph that a line belongs to, or None if it starts one."""
    line = placed.line
    if not previous or line.opens_note or _BULLET.match(line.text):
        return None
    last = previous[-1]
    is_below = last.page == placed.page and last.line.is_just_above(line)
    if is_below and _wraps_into(last, placed):
        return previous
    if _ITEM.match(line.text):  # or a number that ends a sentence at the top of a column
        is_open = _starts_flush(previous[0]) and re.search(r"[a-z,-]$", last.line.text)
        return previous if is_open and not is_below and _resumes(previous, placed, False) else None
    if _CAPTION.match(line.text):
        return None
    if _LETTERED_ITEM.match(line.text) and is_below:
        return None
    skips_text = False
    # A heading does not go on after the text below it.
    is_heading = placed.is_large and not line.starts_in_lower_case
    for paragraph in [previous, *([] if is_heading else paragraphs[: -_MOST_SKIPPED - 1 : -1])]:
        end = paragraph[-1]
        if placed.page - end.page > _MOST_PAGES:
            continue
        if _CAPTION.match(paragraph[0].line.text) or end.line.size < 0.94 * line.size:
            continue
        if end.line.has_size_of(line) and _resumes(paragraph, placed, skips_text):
            return paragraph
        # A continued footnote passes the page's text, and text passes only smaller print.
        skips_text |= end.line.has_size_of(line) or end.page == placed.page
    return None


def _wraps_into(last: _PlacedLine, placed: _PlacedLine) -> bool:
    """Whether a line goes on in the one just below it."""
    above, line = last.line, placed.line
    is_close = line.y - above.y < 1.2 * last.leading + 1
    if _ITEM.match(line.text) or _LETTERED_ITEM.match(line.text):
        ends_item = re.search(r"([.:;]|[;,] (and|or))$", above.text[-6:])
        if above.text.endswith("-"):
            return is_close
        is_listed = ends_item and not _ITEM_IN_SENTENCE.search(above.text)
        return is_close and not is_listed and last.is_full(line) and not _ITEM.match(above.text)
    if line.starts_in_lower_case and not above.ends_sentence:
        is_wrapped = last.is_full(line) or above.is_prose
        return is_wrapped and (is_close or (above.has_size_of(line) and last.is_full(line)))
    is_same_size = above.has_size_of(line) or above.last_size == line.first_size
    # Code and addresses are often set a little smaller, inside a sentence.
    is_same_size |= not (last.is_large or placed.is_large or above.ends_sentence)
    is_alike = is_same_size and above.is_bold == line.is_bold
    is_indented = above.ends_sentence and line.left > above.left + 0.8 * line.size
    is_wrapped = last.is_full(line) or (above.is_prose and above.text[-1] in ",-")
    return is_close and is_alike and is_wrapped and not (is_indented and _starts_flush(last))


def _starts_flush(placed: _PlacedLine) -> bool:
    """Unlike the first line of a list's item, under which the others hang."""
    return not any(marker.match(placed.line.text) for marker in (_BULLET, _ITEM, _LETTERED_ITEM))


def _resumes(paragraph: _Paragraph, placed: _PlacedLine, skips_text: bool) -> bool:
    """Whether a paragraph that broke off, in another column or above a figure, goes on here."""
    end, line = paragraph[-1], placed.line
    if not (end.line.is_prose or len(paragraph) > 1):
        return False
    is_same_page = end.page == placed.page
    if is_same_page and end.line.is_level_with(line) and not line.starts_in_lower_case:
        return False  # a table's next cell
    if end.line.ends_sentence:
        # That may be an abbreviation, which the sentence splitter knows.
        is_flush = line.left < placed.left + 0.5 * line.size
        is_open = is_flush and not skips_text and not line.is_bold
    elif line.starts_in_lower_case:
        return end.is_full(line) or not (skips_text or is_same_page)
    else:
        # A narrow column has room for only a few words.
        fills_column = " " in line.text and line.right - line.left > 0.9 * (end.right - end.left)
        is_text = line.is_prose or line.ends_sentence or fills_column
        is_open = is_text and not skips_text and line.is_bold == end.line.is_bold
    is_in_new_column = not is_same_page or line.y < end.line.y
    return is_open and is_in_new_column and end.is_full(line)


def _write(paragraph: _Paragraph, text: TextBuilder) -> None:
    lines = [placed.line for placed in paragraph]
    # The items of a list whose bullets are drawn look like this, so the splitter judges each end.
    may_be_list = not any(line.ends_sentence or line.starts_in_lower_case for line in lines)
    for number, placed in enumerate(paragraph):
        line = placed.line.text
        if number == 0 and (marker := _BULLET.match(line) or _ITEM.match(line)):
            line = line[marker.end() :]
            if _BULLET.match(marker[0]):
                text.end_block()
        first, *cells = _LEADERS.split(line)
        text.add(first, placed.page)
        for cell in cells:
            text.end_paragraph()
            text.add(cell, placed.page)
        if _INSIDE_ADDRESS.search(line[-100:]):
            continue
        if may_be_list or line.endswith(("-", "\u2010")):
            text.end_line()  # the splitter tells a broken word from a compound
        elif not _NO_SPACE_AFTER.search(line[-100:]):
            text.add(" ")
    text.end_paragraph()
