"""What every reader produces, and the limits that they share."""

import re
import zipfile
from dataclasses import dataclass

from srl_plugins.text.mending import TERMINAL_CODE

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
_BASE_OF_POWER = re.compile(r"(?<![\w.'’])(\d{1,2}|[b-zB-HJ-Z]|[ckm]m|ft)$")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
# The splitter joins paragraphs that a sentence plainly runs over, but never at U+2029.
_BLOCK_END = "\u2029\n\n"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


class DocumentError(ValueError):
    """A file cannot be read. The message gives the cause, and the caller adds the file's name."""


@dataclass(frozen=True)
class ExtractedText:
    """A document's `text`, in which a blank line separates paragraphs.

    U+2029 follows a heading, item or cell that has no stop, so that no sentence runs on from it.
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
        text = TERMINAL_CODE.sub("", text)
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
        if "\n" in self._gap:
            self.end_paragraph()
        else:
            self._gap = "\n"

    def end_paragraph(self) -> None:
        """Text that was pasted from a PDF has a paragraph for each line, so this is not final."""
        if self._gap != _BLOCK_END:
            self._gap = "\n\n"

    def end_block(self) -> None:
        """At either end of a heading, an item, a cell or a turn, which no sentence runs over."""
        is_open = self._pieces and not self._pieces[-1].endswith((".", "!", "?"))
        self._gap = _BLOCK_END if is_open else "\n\n"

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


def check_not_binary(start: bytes) -> None:
    """A download or an export may have the name of a text file, and be something else."""
    if start.startswith(b"%PDF-"):
        raise DocumentError("It is a PDF, in spite of its name. Give --format pdf.")
    if start.startswith((b"PK\x03\x04", _OLE_SIGNATURE)):
        raise DocumentError(
            "It is an Office file or a zip archive, and no text. Save it as .docx or .xlsx, or "
            "unpack it."
        )


def unpacked_size(archive: zipfile.ZipFile, suffix: str = "") -> int:
    """The declared sizes can be trusted, because `zipfile` reads no further."""
    return sum(part.file_size for part in archive.infolist() if part.filename.endswith(suffix))


def is_garbled(text: str) -> bool:
    """Bytes that did not decode are lone surrogates, and UTF-16 read as UTF-8 has zeros.

    UTF-8 read as cp1252 shows its byte order mark as three letters.
    """
    if text.startswith("ï»¿"):
        return True
    return "\0" in text or not (text.isascii() or text.encode(errors="replace").decode() == text)
