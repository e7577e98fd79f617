"""The one place where bytes become text."""

import io
from collections.abc import Iterator
from typing import IO


def decode(data: bytes, encoding: str | None = None, strict: bool = False) -> str:
    """Line ends are kept."""
    return data.decode(encoding or "utf-8-sig", "strict" if strict else "surrogateescape")


def text_lines(stream: IO[bytes], encoding: str | None = None) -> Iterator[str]:
    """The lines as they arrive. The stream stays open, since it may be standard input.

    A bad byte becomes a lone surrogate. The input check refuses those, so the byte costs its own
    line or document and no other.
    """
    text = io.TextIOWrapper(stream, encoding or "utf-8-sig", "surrogateescape")
    try:
        yield from iter(text.readline, "")
    finally:
        if not text.closed:
            text.detach()
