"""The text of a PDF. PDFium gives its characters, and `page_layout` puts them in reading order."""

import ctypes
import math
import re
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from srl_plugins.documents.extraction import (
    MAX_FILE_BYTES,
    MEGABYTE,
    DocumentError,
    ExtractedText,
    check_length,
    check_size,
)
from srl_plugins.documents.page_layout.lines import Character, Page, join_characters
from srl_plugins.documents.page_layout.paragraphs import running_text

MAX_PAGES = 5_000

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_BOLD = re.compile(rb"bold|black|heavy|demi|-Medi$|CMBX|SFBX", re.IGNORECASE)
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
# TeX's bitmap fonts do not say which characters they hold, but only these differ from ASCII.
_TEX_CHARACTERS = {
    **dict(zip(range(0x0B, 0x10), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    **dict(zip(range(0x1B, 0x20), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    **{0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—"},
}
_LINE_END_HYPHENS = (0x02, 0xFFFE)
# A scanned page may carry this many characters of stamps.
_STAMP = 100


class _Style(NamedTuple):
    size: float
    degrees: int
    is_bold: bool
    is_artifact: bool


def read(content: bytes) -> ExtractedText:
    _check_unpacked_size(content)
    pages, characters = [], 0
    problems: dict[str, list[int]] = {}
    with _PDFIUM, closing(_open(content)) as document:
        if len(document) > MAX_PAGES:
            raise DocumentError(f"It has more than the limit of {MAX_PAGES:,} pages.")
        for number in range(1, len(document) + 1):
            try:
                with closing(document[number - 1]) as page:
                    text = page.get_textpage()
                    check_length(characters := characters + text.count_chars())
                    pages.append(_page(page, text, number))
            except pypdfium2.PdfiumError:
                problems.setdefault("is damaged", []).append(number)
            except _UnreadablePageError as error:
                problems.setdefault(str(error), []).append(number)
    warnings = [f"{_pages(numbers)}: it {cause}." for cause, numbers in problems.items()]
    extracted = running_text(pages).result(*warnings)
    if problems and not extracted.text:
        raise DocumentError(f"It {', and '.join(problems)}.")
    return extracted


class _UnreadablePageError(Exception):
    pass


def _pages(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10:,} more" * (len(numbers) > 10)
    return f"Left out page {', '.join(map(str, numbers[:10]))}{more}"


def _open(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise DocumentError("It is encrypted. Save a copy without the password.") from None
        raise DocumentError("It is damaged, or is no PDF.") from None


def _check_unpacked_size(content: bytes) -> None:
    """PDFium unpacks a stream whole and has no limit of its own. It leaves images packed."""
    size, view = 0, memoryview(content)
    for stream in _STREAM.finditer(content):
        header = content[max(0, stream.start() - 1000) : stream.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", header):
            continue
        inflater, start = zlib.decompressobj(), stream.end()
        with suppress(zlib.error):  # packed in another way, or not at all
            while not inflater.eof and start < len(content):
                size += len(inflater.decompress(view[start : (start := start + MEGABYTE // 100)]))
                check_size(size, MAX_FILE_BYTES, "It unpacks to")


def _page(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, number: int) -> Page:
    """Turned so that most of its text is upright. Text at another angle is a stamp or a label."""
    found = list(_characters(text))
    printed = "".join(character for character, *_ in found)
    if len(printed) < _STAMP and _is_mostly_image(page):
        raise _UnreadablePageError("is a scan or picture without text, which needs OCR")
    if len(_UNREADABLE.findall(printed)) > len(printed) / 4 > 5:
        raise _UnreadablePageError("has fonts that do not say which letters they show; use OCR")
    angles = Counter(style.degrees for *_, style in found)
    degrees = max(angles, key=angles.__getitem__, default=0)
    # A tagged PDF marks its running heads as artifacts. A badly tagged one marks everything so.
    has_tags = sum(style.is_artifact for *_, style in found) < len(found) / 2
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    left, bottom, right, top = page.get_bbox()
    heights = [x * sin - y * cos for x in (left, right) for y in (bottom, top)]
    upper_edge = min(heights)
    characters = []
    for character, space, (x, y), (x0, y0, x1, y1), style in found:
        is_on_page = left <= x <= right and bottom <= y <= top
        if (
            is_on_page
            and abs(style.degrees - degrees) <= 5
            and not (has_tags and style.is_artifact)
        ):
            start = x * cos + y * sin
            end = max(x0 * cos, x1 * cos) + max(y0 * sin, y1 * sin)
            baseline = x * sin - y * cos - upper_edge
            characters.append(
                Character(character, space, start, end, baseline, style.size, style.is_bold)
            )
    return Page(number, max(heights) - upper_edge, join_characters(characters))


def _characters(text: pypdfium2.PdfTextPage) -> Iterator[tuple[str, bool, Any, Any, _Style]]:
    """Each with whether a space precedes it, its origin, its box and its style."""
    handle, box, x, y = text.raw, pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    styles: dict[bytes, _Style] = {}
    space, high_surrogate = False, 0
    for index in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            high_surrogate = code - 0xD800
            continue
        if 0xDC00 <= code < 0xE000:
            code = 0x10000 + (high_surrogate << 10) + code - 0xDC00
        character = "-" if code in _LINE_END_HYPHENS else chr(code if code < 0x110000 else 0xFFFD)
        if code in _TEX_CHARACTERS and pdfium.FPDFText_HasUnicodeMapError(handle, index):
            character = _TEX_CHARACTERS[code]
        if character.isspace():
            space = space or character not in "\r\n"
            continue
        text_object = pdfium.FPDFText_GetTextObject(handle, index)
        if (address := bytes(text_object)) not in styles:
            styles[address] = _style(handle, index, text_object)
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        corners = box.left, box.bottom, box.right, box.top
        yield character.replace("\0", "\ufffd"), space, (x.value, y.value), corners, styles[address]
        space = False


def _style(handle: Any, index: int, text_object: Any) -> _Style:
    matrix, name, length = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256), ctypes.c_ulong()
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    width = math.hypot(matrix.a, matrix.b) or 1
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / width
    size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * height
    if size < 2:  # a bitmap font may have any scale
        pdfium.FPDFText_GetLooseCharBox(handle, index, box := pdfium.FS_RECTF())
        size = max(box.top - box.bottom, 2)
    pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    is_bold, marks = _BOLD.search(name.value) is not None, []
    for number in range(pdfium.FPDFPageObj_CountMarks(text_object)):
        mark = pdfium.FPDFPageObj_GetMark(text_object, number)
        wide = ctypes.cast(name, ctypes.POINTER(pdfium.FPDF_WCHAR))
        pdfium.FPDFPageObjMark_GetName(mark, wide, len(name), length)
        marks.append(name.raw[: length.value])
    degrees = round(math.degrees(math.atan2(matrix.b, matrix.a)))
    return _Style(round(size, 1), degrees, is_bold, "Artifact\0".encode("utf-16-le") in marks)


def _is_mostly_image(page: pypdfium2.PdfPage) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area > math.prod(page.get_size()) / 3
