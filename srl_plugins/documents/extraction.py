"""What every reader produces, and the limits that they share."""

import re
import zipfile
from dataclasses import dataclass

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 500 * MEGABYTE
# Markup is parsed into a tree, which takes ten times its size or more.
MAX_MARKUP_BYTES = 50 * MEGABYTE
MAX_CHARACTERS = 5_000_000

OTHER_ENCODING = (
    "It is not in the expected encoding, or holds a NUL. Give --encoding; Excel and Notepad on "
    "Windows may save as cp1252 or utf-16."
)

# The offset at which a page or a cue starts, and the page's number or the cue's time.
Place = tuple[int, int | str]

_NOTE_MARK = re.compile(r"[\[(]?(\d{1,3}[a-z]?|[a-z]|[ivx]{1,5}|[*∗†‡§¶]+)[\])]?|\[.{1,30}\]")
_BASE_OF_POWER = re.compile(r"(?<![\w.'’])(10|[b-zB-HJ-Z]|[ckm]m|ft)$")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


class DocumentError(ValueError):
    """A file cannot be read. The message gives the cause, and the caller adds the file's name."""


@dataclass(frozen=True)
class ExtractedText:
    """A document's `text`, in which a blank line separates paragraphs.

    `places` has the offset at which each page or cue starts, with its number or its time.
    `warnings` tell of parts that could not be read.
    """

    text: str
    places: tuple[Place, ...] = ()
    warnings: tuple[str, ...] = ()


class TextBuilder:
    """Gathers pieces of text into paragraphs, with single spaces between words."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._places: list[Place] = []
        self._length = 0
        self._gap = ""

    def add(self, text: str, place: int | str | None = None) -> None:
        """White space at either end of `text` separates it from its neighbour."""
        if text[:1].isspace():
            self._gap = self._gap or " "
        if not (words := " ".join(text.split())):
            return
        gap = self._gap if self._pieces else ""
        if place is not None and not (self._places and self._places[-1][1] == place):
            self._places.append((self._length + len(gap), place))
        self._pieces.append(gap + words)
        self._length += len(gap) + len(words)
        self._gap = " " if text[-1].isspace() else ""
        check_length(self._length)

    def add_superscript(self, text: str) -> None:
        self.add(superscript(text, "".join(self._pieces[-2:])[-8:] + self._gap))

    def end_line(self) -> None:
        """A sentence may run over one line end. Two in a row end the paragraph."""
        self._gap = "\n\n" if "\n" in self._gap else "\n"

    def end_paragraph(self) -> None:
        self._gap = "\n\n"

    def result(self, *warnings: str) -> ExtractedText:
        return ExtractedText("".join(self._pieces), tuple(self._places), warnings)


def superscript(text: str, before: str) -> str:
    """What raised `text` adds to a sentence. A footnote's mark adds nothing, and m² stays."""
    if _BASE_OF_POWER.search(before) and re.fullmatch(r"[-−+]?\d+\s*", text):
        return text.translate(_RAISED)
    marks = filter(None, re.split(r"[,–\s-]+(?![^\[]*\])|(?<=\])(?=\[)", text))
    if all(map(_NOTE_MARK.fullmatch, marks)):
        return " " if text[-1:].isspace() else ""
    return text


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise DocumentError(f"It has more than the limit of {MAX_CHARACTERS:,} characters.")


def check_size(size: int, limit: int, subject: str = "It has") -> None:
    if size > limit:
        raise DocumentError(f"{subject} more than the limit of {limit // MEGABYTE:,} MB.")


def check_office_signature(start: bytes) -> None:
    """Office wraps an encrypted file in the container of its old formats."""
    if start.startswith(_OLE_SIGNATURE):
        raise DocumentError(
            "It is encrypted, or in the format of Office 2003. Save it again without a password."
        )


def unpacked_size(archive: zipfile.ZipFile, suffix: str = "") -> int:
    """The declared sizes can be trusted, because `zipfile` reads no further."""
    return sum(part.file_size for part in archive.infolist() if part.filename.endswith(suffix))


def is_garbled(text: str) -> bool:
    """Bytes that did not decode are lone surrogates, and UTF-16 read as UTF-8 has zeros."""
    return "\0" in text or not (text.isascii() or text.encode(errors="replace").decode() == text)
