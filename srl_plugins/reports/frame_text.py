"""Frames as lines for a terminal. termcolor leaves the colours out of a pipe, and for NO_COLOR."""

from collections.abc import Sequence

from termcolor import colored

from srl_plugins.corpus import Sentence
from srl_plugins.reports.frame_rows import Row, Stretch, frame_rows, role_family
from srl_plugins.reports.rendering import printable

_COLOURS = {"v": "yellow", "arg0": "blue", "arg1": "green", "arg2": "magenta", "other": "cyan"}


def frames_text(sentence: Sentence, gold: Sentence | None = None) -> str:
    """With `gold`, ✗ marks what it lacks, and + what was missed."""
    rows = list(frame_rows(sentence, gold))
    return "\n".join([_plain(" ".join(sentence.words)), *rows_text(rows)])


def rows_text(rows: Sequence[Row]) -> list[str]:
    titles = [_plain(row.heading) for row in rows]
    width = max(map(len, titles), default=0)
    lines = []
    for title, row in zip(titles, rows, strict=True):
        lines.append(f"  {title:{width}}  {' '.join(_stretch(s, row.gold) for s in row.stretches)}")
        if row.note:
            roles = dict.fromkeys(f"{s.role}: {s.meaning}" for s in row.stretches if s.meaning)
            lines.append(
                " " * (width + 4) + colored(_plain(" · ".join([row.note, *roles])), attrs=["dark"])
            )
    return lines


def _stretch(stretch: Stretch, gold: bool) -> str:
    if stretch.role is None:
        return _plain(stretch.text)
    sign = ("+" if gold else "✗") * stretch.differs
    colour = "red" if stretch.differs else _COLOURS[role_family(stretch.role)]
    return colored(_plain(f"{sign}[{stretch.role}: {stretch.text}]"), colour)


def _plain(text: str) -> str:
    return printable(text).replace("\n", "\\x0a").replace("\t", "\\x09")
