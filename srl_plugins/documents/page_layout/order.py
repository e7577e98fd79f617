"""The order in which a page's lines are read."""

from collections.abc import Iterable
from itertools import pairwise

from srl_plugins.documents.page_layout.lines import Line, rows

Interval = tuple[float, float]

# Deeper than any real page nests its columns.
_MOST_CUTS = 12


def reading_order(lines: list[Line]) -> list[Line]:
    """Most programs draw text in reading order, which then beats any guess from its positions."""
    prose = [line for line in lines if line.is_prose]
    if any(_goes_back(*pair) for pair in pairwise(prose)) or _is_interleaved(prose):
        return _by_position(lines, _MOST_CUTS)
    return lines


def _goes_back(line: Line, following: Line) -> bool:
    """Whether the next line stands higher without being in a column to the right."""
    return following.y < line.y - line.size and following.left < line.right - line.size


def _is_interleaved(lines: list[Line]) -> bool:
    """Whether sentences run down a column, while the file draws each row across the page."""
    count = 0
    for index, (line, beside) in enumerate(pairwise(lines)):
        if not line.overlaps(beside) and not line.ends_sentence:
            below = filter(line.is_just_above, lines[index + 2 : index + 6])
            count += next(below, line).starts_in_lower_case and beside.y < line.y + 2 * line.size
    return count >= max(2, len(lines) / 8)


def _by_position(lines: list[Line], cuts: int) -> list[Line]:
    """The XY-cut: sections from the top down, and the columns of each from left to right."""
    for split in (_sections, _columns, _bands) if cuts else ():
        if len(parts := split(lines)) > 1:
            return [line for part in parts for line in _by_position(part, cuts - 1)]
    return [line for row in rows(lines) for line in row]


def _sections(lines: list[Line]) -> list[list[Line]]:
    """Split where the whole width is blank for more than a paragraph's gap."""
    parts: list[list[Line]] = []
    for row in rows(lines):
        if not parts or row[0].y - parts[-1][-1].y > 3.5 * row[0].size:
            parts.append([])
        parts[-1] += row
    return parts


def _columns(lines: list[Line]) -> list[list[Line]]:
    spans = _covered([], lines)
    return [[line for line in lines if left <= line.left <= right] for left, right in spans]


def _bands(lines: list[Line]) -> list[list[Line]]:
    """Runs of rows that share a gutter, and the rows between them that span the columns."""
    parts: list[list[Line]] = []
    spans: list[Interval] = []
    for row in rows(lines):
        together = _covered(spans, row)
        if len(together) > 1 and len(together) >= len(spans) and parts:
            parts[-1] += row
            spans = together
        else:
            parts.append(row)
            spans = _covered([], row)
    return parts


def _covered(spans: list[Interval], lines: Iterable[Line]) -> list[Interval]:
    """The stretches of the page's width that `spans` or `lines` cover."""
    merged: list[Interval] = []
    for left, right in sorted(
        [*spans, *((line.left, max(line.left, line.right)) for line in lines)]
    ):
        if merged and left <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged
