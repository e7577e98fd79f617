"""The one place where bytes become text."""

import io
from collections.abc import Iterator
from typing import IO


def text_stream(stream: IO[bytes], encoding: str | None = None, strict: bool = False) -> IO[str]:
    """UTF-8 by default, with `\\n` for any line end.

    Unless `strict`, a bad byte becomes a lone surrogate. The input check refuses those, so the
    byte costs its own line or document and no other.
    """
    errors = "strict" if strict else "surrogateescape"
    return io.TextIOWrapper(stream, encoding or "utf-8-sig", errors)


def decode(data: bytes, encoding: str | None = None, strict: bool = False) -> str:
    """Line ends are kept."""
    return data.decode(encoding or "utf-8-sig", "strict" if strict else "surrogateescape")


def text_lines(stream: IO[bytes], encoding: str | None = None) -> Iterator[str]:
    """The lines as they arrive. The stream stays open, since it may be standard input."""
    text = text_stream(stream, encoding)
    try:
        yield from iter(text.readline, "")
    finally:
        if not text.closed:
            text.detach()  # type: ignore[attr-defined]
