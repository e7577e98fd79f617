"""A table, as text, Markdown or LaTeX. Names in it stay text in each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
STYLES = ("text", "markdown", "latex")
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}
_LATEX |= {mark: f"{{{mark}}}" for mark in "[*"}  # after \\, they would be its arguments


@dataclass(frozen=True)
class Table:
    """The first `names` columns are text, and the others figures."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    names: int = 1

    def render(self, style: str = "text") -> str:
        from tabulate import tabulate

        def text(cell: object) -> str:
            return _escaped(printable(" ".join(str(cell).split())), style)

        body = tabulate(
            [list(map(text, row)) for row in self.rows],
            list(map(text, self.headers)),
            {"text": "simple", "markdown": "pipe", "latex": "latex_raw"}[style],
            disable_numparse=True,
            colglobalalign="right",
            colalign=["left"] * self.names,
        )
        title = {"text": "{}\n", "markdown": "**{}**\n\n", "latex": "% {}\n"}[style]
        return title.format(text(self.title)) + body


def render_tables(tables: Iterable[Table], style: str = "text") -> str:
    return "\n\n".join(table.render(style) for table in tables if table.rows) + "\n"


def printable(text: str) -> str:
    """With the characters that a terminal would obey spelt out. Lines and tabs are kept."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def percent(fraction: float | None, sign: str = "") -> str:
    return "" if fraction is None else f"{100 * fraction:{sign}.2f}"


def _escaped(text: str, style: str) -> str:
    if style == "latex":
        return "".join(_LATEX.get(character, character) for character in text)
    if style == "markdown":  # within a word, _ is plain text already
        return re.sub(r"[\\`*\[<|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
    return text
