"""Rows of frames as a table for a terminal, a sentence at a time."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from srl_plugins.reports.rendering import printable

_WIDTHS = 26, 11, 24
_LEAST_TEXT_WIDTH = 20


def header_line() -> str:
    return next(_lines(["predicate", "role", "meaning", "text"], 80))


def row_lines(rows: Iterable[dict[str, Any]], width: int) -> Iterator[str]:
    """Each sentence, and below it a line for each argument. The rows are not wide ones."""
    for (name, sentence), own in groupby(rows, lambda row: (row["id"], row["sentence"])):
        yield ""
        yield from textwrap.wrap(_one_line(f"{name}: {sentence}"), width, subsequent_indent="  ")
        for _, arguments in groupby(
            own, lambda row: (row["sentence_index"], row["predicate_index"])
        ):
            for place, row in enumerate(arguments):
                predicate = "" if place else _predicate(row)
                yield from _lines([predicate, row["role"], row["role_meaning"], row["text"]], width)


def _predicate(row: dict[str, Any]) -> str:
    roleset = f" ({row['roleset']})" if row["roleset"] else ""
    standing = ", no fact" * (row["factual"] is False and not row["negated"])
    return f"{'not ' * bool(row['negated'])}{row['predicate']}{roleset}{standing}"


def _lines(cells: list[str | None], width: int) -> Iterator[str]:
    widths = *_WIDTHS, max(_LEAST_TEXT_WIDTH, width - sum(_WIDTHS) - 2 * len(cells))
    columns = [textwrap.wrap(_one_line(c or ""), w) for c, w in zip(cells, widths, strict=True)]
    for line in range(max(map(len, columns))):
        parts = (
            "".join(own[line : line + 1]).ljust(w) for own, w in zip(columns, widths, strict=True)
        )
        yield "  " + "  ".join(parts).rstrip()


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
