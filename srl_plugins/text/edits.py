"""Rewriting a text, with the way back from a place in the result to its place in the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Span = tuple[int, int]
# The start and end of a stretch of the source, and what takes its place.
Edit = tuple[int, int, str]


class EditedText:
    """`text` is the source with the edits made. They come in order, and do not overlap."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        # For each edit that shifts what follows: its place in the result, and in the source.
        self._starts: list[int] = []
        self._shifts: list[tuple[int, int, int]] = []
        parts, done, length = [], 0, 0
        for start, end, replacement in edits:
            parts += [source[done:start], replacement]
            length += start - done
            if len(replacement) != end - start:
                self._starts.append(length)
                self._shifts.append((length + len(replacement), start, end))
            done, length = end, length + len(replacement)
        self.text = "".join([*parts, source[done:]])

    def source_spans(self, spans: list[Span]) -> list[Span]:
        """A span that takes part of a replacement takes all that it replaced."""
        if not self._starts:
            return spans
        return [(self._source_start(start), self._source_end(end)) for start, end in spans]

    def _source_start(self, place: int) -> int:
        if not (passed := bisect_right(self._starts, place)):
            return place
        new_end, source_start, source_end = self._shifts[passed - 1]
        return source_start if place < new_end else source_end + place - new_end

    def _source_end(self, place: int) -> int:
        if not (passed := bisect_left(self._starts, place)):
            return place
        new_end, _, source_end = self._shifts[passed - 1]
        return source_end + max(0, place - new_end)
