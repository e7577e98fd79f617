"""A text's lines, with their places, widths and the blank lines between them."""

import math
import re
from dataclasses import dataclass

_NEWLINE = re.compile(r"\r{0,2}\n|[\r\v\x85\u2028]|\u2029|\f")


@dataclass
class Line:
    """A line that is not blank.

    `start` is the place of its first visible character, and `blanks` counts the blank lines above.
    """

    text: str
    start: int
    indent: int
    blanks: float

    def __post_init__(self) -> None:
        self.width = self.indent + len(self.text)


def read_lines(text: str) -> list[Line]:
    """The lines that are not blank. The form feed between two pages makes no blank line."""
    lines: list[Line] = []
    start, blanks = 0, 0.0
    for newline in _NEWLINE.finditer(f"{text}\n"):
        line = text[start : newline.start()]
        if visible := line.strip():
            indent = len(line) - len(line.lstrip())
            lines.append(Line(visible, start + indent, indent, blanks))
            blanks = 0
        elif newline[0] != "\f" and text[start - 1 : start] != "\f":
            blanks += 1
        if newline[0] == "\u2029":
            blanks = math.inf
        start = newline.end()
    return lines
