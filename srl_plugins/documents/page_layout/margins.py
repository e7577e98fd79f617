"""Taking off running heads, page and line numbers, and watermarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from srl_plugins.documents.page_layout.lines import Line, Page, body_size, rows

# The shares of a page's height, at its top and its bottom, where a running head can stand and
# where the text itself seldom does.
_HEAD_ZONE, _MARGIN = 0.18, 0.09
_MOST_HEAD_ROWS = 4
_PAGE_NUMBER = re.compile(
    r"[-–—\[(|\s]*(p(age|\.)\s*)?(\d{1,6}|[ivx]{1,6})(\s*(of|/)\s*\d+)?[-–—\])|\s]*", re.IGNORECASE
)
_NUMBER = re.compile(r"\d+")
_LEADING_NUMBER = re.compile(r"(\d{1,5})(?:\s+|$)")

# The baseline of a row, in whole points, and its text without numbers.
_Key = tuple[int, str]


def remove_running_heads(pages: Sequence[Page]) -> None:
    """A head stands at the edge of the text, and repeats on other pages or looks unlike text."""
    text_size = body_size(pages)
    edges = [_edges(page) for page in pages]
    # The pages that have each row, by their content, since copies of a page repeat all its rows.
    holders: defaultdict[_Key, list[int]] = defaultdict(list)
    for page, sides in zip(pages, edges, strict=True):
        content = hash(_NUMBER.sub("", "".join(line.text for line in page.lines)))
        for key in {_key(row) for side in sides for row in side}:
            holders[key].append(content)
    counts = {key: (len(contents), len(set(contents))) for key, contents in holders.items()}
    counts = _without_chance_repeats(counts)
    for page, sides in zip(pages, edges, strict=True):
        heads = {line for side in sides for line in _heads(page, side, counts, text_size)}
        page.lines = [line for line in page.lines if line not in heads]


def _without_chance_repeats(counts: dict[_Key, tuple[int, int]]) -> dict[_Key, tuple[int, int]]:
    """A head has its height to itself. Where most rows differ, one that repeats is text."""
    balance: Counter[int] = Counter()
    for (y, _), (copies, _) in counts.items():
        balance[y] += copies if copies > 1 else -1
    return {key: count for key, count in counts.items() if balance[key[0]] > 0}


def _edges(page: Page) -> list[list[list[Line]]]:
    """The rows from the top inwards, and those from the bottom."""
    found = rows(page.lines)
    return [found[: _MOST_HEAD_ROWS + 1], found[::-1][: _MOST_HEAD_ROWS + 1]]


def _key(row: list[Line]) -> _Key:
    return round(row[0].y), _NUMBER.sub("", "".join(line.text for line in row)).replace(" ", "")


def _heads(
    page: Page, side: list[list[Line]], counts: dict[_Key, tuple[int, int]], text_size: float
) -> list[Line]:
    heads: list[Line] = []
    # Rows that are like heads count only once a gap separates them from the text.
    unconfirmed: list[Line] = []
    for row, inner in zip(side[:_MOST_HEAD_ROWS], [*side[1:], None], strict=False):
        depth = min(row[0].y, page.height - row[0].y) / page.height
        if depth > _HEAD_ZONE:
            break
        y, text = _key(row)
        copies, pages = max(counts.get((y + shift, text), (0, 0)) for shift in range(-2, 3))
        size = max(line.size for line in row)
        is_small, is_sentence = size < 0.94 * text_size, row[-1].ends_sentence
        gap = abs(inner[0].y - row[0].y) / size if inner else 0
        is_numbered = any(_PAGE_NUMBER.fullmatch(line.text) for line in (row[0], row[-1]))
        if is_numbered and (len(row) == 1 or (gap > 1.9 and not is_sentence and not heads)):
            is_sure = True
        elif pages > 1 and (is_small or depth < _MARGIN or not is_sentence):
            is_sure = is_small or gap > 1.6
        elif depth < _MARGIN and ((is_small and not is_sentence) or (copies > 1 and gap > 2.5)):
            is_sure = gap > 1.9
        else:
            break
        unconfirmed += row
        if is_sure:
            heads, unconfirmed = heads + unconfirmed, []
    return heads


def remove_watermarks(page: Page) -> None:
    """Very large letters, such as DRAFT, that lie across other lines."""
    least = 3 * body_size([page])

    def is_watermark(mark: Line) -> bool:
        middle = (mark.left + mark.right) / 2
        under = (line for line in page.lines if 0 < mark.y - line.y < 0.6 * mark.size)
        return any(line.left < middle < line.right and line.size < least for line in under)

    page.lines = [line for line in page.lines if line.size <= least or not is_watermark(line)]


def remove_line_numbers(page: Page) -> None:
    """They stand one above another, and count in even steps."""
    columns: defaultdict[int, list[tuple[int, Line]]] = defaultdict(list)
    for line in sorted(page.lines, key=lambda line: line.y):
        if number := _LEADING_NUMBER.match(line.text):
            near = round(line.left / 10)
            key = next((key for key in (near, near - 1, near + 1) if key in columns), near)
            columns[key].append((int(number[1]), line))
    for column in columns.values():
        for line in _counting(column):
            stripped = _LEADING_NUMBER.sub("", line.text, count=1)
            line.left += (line.right - line.left) * (1 - len(stripped) / len(line.text))
            line.text = stripped
    page.lines = [line for line in page.lines if line.text]


def _counting(column: list[tuple[int, Line]]) -> set[Line]:
    """A number that shares its piece with words must be in a longer run, of adjacent lines."""
    alone = [(number, line) for number, line in column if line.text.isdigit()]
    stepping = {
        line
        for (number, first), (following, second) in pairwise(alone)
        if following - number in (1, 2, 5, 10)
        for line in (first, second)
    }
    adjacent = {
        line
        for (number, first), (following, second) in pairwise(column)
        if following - number == 1 and second.y - first.y < 3 * first.size
        for line in (first, second)
    }
    return (stepping if len(stepping) >= 3 else set()) | (adjacent if len(adjacent) >= 5 else set())
