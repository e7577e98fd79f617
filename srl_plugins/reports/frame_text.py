"""Frames as lines for a terminal. termcolor leaves the colours out of a pipe, and for NO_COLOR."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from termcolor import colored

from srl_plugins.corpus import Sentence
from srl_plugins.reports.frame_rows import Row, Stretch, frame_rows, role_family, with_words
from srl_plugins.reports.rendering import printable
from srl_plugins.reports.shown_sentence import ShownSentence, as_shown

if TYPE_CHECKING:
    from srl_plugins.results import LabelledSentence

_COLOURS = {"v": "yellow", "arg0": "blue", "arg1": "green", "arg2": "magenta", "other": "cyan"}


def frames_text(sentence: "Sentence | LabelledSentence", gold: Sentence | None = None) -> str:
    """? marks what the model doubts. With `gold`, ✗ marks what it lacks, and + what was missed."""
    shown = with_words(as_shown(sentence), gold)
    return "\n".join([*heading_text(shown), *rows_text(list(frame_rows(shown, gold)))])


def heading_text(sentence: ShownSentence) -> list[str]:
    lines = [_plain(sentence.text)] if sentence.words else []
    return [*lines, notice_text(sentence.notice)] if sentence.notice else lines


def notice_text(notice: str) -> str:
    return colored(_plain(f"⚠ {notice}"), "red")


def rows_text(rows: Sequence[Row]) -> list[str]:
    titles = [_plain(row.heading) for row in rows]
    width = max(map(len, titles), default=0)
    lines = []
    for title, row in zip(titles, rows, strict=True):
        text = "".join(stretch.gap + _stretch(stretch, row.gold) for stretch in row.stretches)
        lines.append(f"  {title:{width}}  {text}")
        if row.note:
            roles = dict.fromkeys(f"{s.role}: {s.meaning}" for s in row.stretches if s.meaning)
            lines.append(
                " " * (width + 4) + colored(_plain(" · ".join([row.note, *roles])), attrs=["dark"])
            )
        if row.standing:
            lines.append(" " * (width + 4) + _plain(f"→ {row.standing}"))
        if row.doubts:
            lines.append(" " * (width + 4) + _plain(f"? {'; '.join(row.doubts)}"))
    return lines


def _stretch(stretch: Stretch, gold: bool) -> str:
    if stretch.role is None:
        return _plain(stretch.text)
    sign = ("+" if gold else "✗") * stretch.differs
    colour = "red" if stretch.differs else _COLOURS[role_family(stretch.role)]
    role = stretch.role + "?" * stretch.doubtful
    return colored(_plain(f"{sign}[{role}: {stretch.text}]"), colour)


def _plain(text: str) -> str:
    return printable(text).replace("\n", "\\x0a").replace("\t", "\\x09")
