"""The text of a Word file, with its tracked changes accepted.

python-docx opens the file. Its `Paragraph.text` leaves out insertions, content controls and text
boxes, so the XML is walked here.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from srl_plugins.documents.extraction import (
    MAX_FILE_BYTES,
    MAX_MARKUP_BYTES,
    DocumentError,
    ExtractedText,
    TextBuilder,
    check_office_signature,
    check_size,
    unpacked_size,
)

Element = Any

_PARAGRAPH, _RUN, _TEXT_BOX, _VALUE = map(qn, ("w:p", "w:r", "w:txbxContent", "w:val"))
# A fallback repeats a text box for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_LEFT_OUT = {_FALLBACK, qn("w:del"), qn("w:moveFrom"), qn("w:rt")}
_RUNS = {_RUN, qn("m:r")}
# A deleted row, and a form's field that still shows its prompt.
_LEFT_OUT_IF = {
    qn("w:tr"): f"{qn('w:trPr')}/{qn('w:del')}",
    qn("w:sdt"): f"{qn('w:sdtPr')}/{qn('w:showingPlcHdr')}",
}
_TEXT = {qn("w:t"), qn("m:t")}
_CHARACTERS = {
    **dict.fromkeys([qn("w:tab"), qn("w:ptab"), qn("w:sym")], " "),
    **dict.fromkeys([qn("w:br"), qn("w:cr")], "\n"),
    qn("w:noBreakHyphen"): "-",
}
_UNREAD_FORMATS = tuple(map(qn, ("w:vanish", "w:strike", "w:dstrike")))
_OWN_BLOCK = re.compile(r"heading|title|subtitle|caption|list (bullet|number)")
_CONTENTS_FIELD = re.compile(r"\s*(TOC|INDEX)\b")
_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}


def read(content: bytes) -> ExtractedText:
    check_office_signature(content)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(unpacked_size(archive), MAX_FILE_BYTES, "It unpacks to")
            check_size(unpacked_size(archive, ".xml"), MAX_MARKUP_BYTES, "Its text unpacks to")
        document = docx.Document(io.BytesIO(content))
        reader = _Reader(document)
        notes = list(_notes(document))
    except DocumentError:
        raise
    except Exception as error:  # each layer of the format has its errors
        cause = re.sub(r"file '<.*?>' is not a Word file, ", "", str(error))
        raise DocumentError(
            f"It is damaged, or is no plain Word file ({cause}). Save a template or a Strict Open "
            "XML file as a Word Document."
        ) from None
    for part in document.element, *notes:
        reader.add_paragraphs(part)
    if next(document.element.iter(qn("w:altChunk")), None) is not None:
        return reader.text.result("It embeds another file, which is read once Word has saved it.")
    return reader.text.result()


def _notes(document: Any) -> Iterator[Element]:
    """The footnotes and endnotes that the text refers to."""
    for kind, relationship in _NOTES.items():
        marks = _outermost(document.element, {qn(f"w:{kind}Reference")})
        if ids := {mark.get(qn("w:id")) for mark in marks}:
            notes = parse_xml(document.part.part_related_by(relationship).blob)
            yield from (note for note in notes if note.get(qn("w:id")) in ids)


class _Reader:
    def __init__(self, document: Any) -> None:
        self.text = TextBuilder()
        self._styles = {style.style_id: style.element for style in document.styles}
        # For each open field, whether its runs are passed over: its instruction, or a whole index.
        self._fields: list[bool] = []
        self._instructions: list[str] = []

    def add_paragraphs(self, container: Element) -> None:
        self._fields, self._instructions = [], []
        boxes: list[Element] = []
        for paragraph in _outermost(container, {_PARAGRAPH}):
            style = self._style(paragraph.find(f"{qn('w:pPr')}/{qn('w:pStyle')}"))
            name = "" if style is None else (style.name_val or "").lower()
            runs = [run for run in _outermost(paragraph, _RUNS) if self._is_outside_code(run)]
            if name.startswith("toc "):
                continue
            is_item = paragraph.find(f"{qn('w:pPr')}/{qn('w:numPr')}") is not None
            is_block = is_item or _OWN_BLOCK.match(name)
            is_cell = paragraph.getparent().tag == qn("w:tc")
            if is_cell and paragraph is paragraph.getparent().find(_PARAGRAPH):
                self.text.end_block()
            shown = (run for run in runs if not self._is_unread(run, style))
            for is_raised, group in groupby(shown, self._is_raised):
                self._add_runs("".join(map(_run_text, group)), is_raised)
            boxes += [box for run in runs for box in _outermost(run, {_TEXT_BOX})]
            if _runs_on(paragraph):
                continue
            if is_block or (is_cell and paragraph.getnext() is None):
                self.text.end_block()
            else:
                self.text.end_paragraph()
            self._add_boxes(boxes)
        self._add_boxes(boxes)

    def _add_boxes(self, boxes: list[Element]) -> None:
        fields = self._fields, self._instructions
        while boxes:
            self.text.end_block()
            self.add_paragraphs(boxes.pop(0))
            self.text.end_block()
        self._fields, self._instructions = fields

    def _is_outside_code(self, run: Element) -> bool:
        """Follows the fields, which nest, and of which only the outermost result is shown."""
        was_outside = not any(self._fields)
        for child in run.iterchildren(qn("w:fldChar"), qn("w:instrText")):
            step = child.get(qn("w:fldCharType"))
            if step == "begin":
                self._fields.append(False)
                self._instructions.append("")
            elif not self._fields:
                continue
            elif step == "separate":
                self._fields[-1] = bool(_CONTENTS_FIELD.match(self._instructions[-1]))
            elif step == "end":
                del self._fields[-1], self._instructions[-1]
            else:
                self._fields[-1] = True
                self._instructions[-1] += child.text or ""
        return was_outside or not any(self._fields)

    def _add_runs(self, text: str, is_raised: bool) -> None:
        for number, line in enumerate(text.split("\n")):
            if number:
                self.text.end_line()
            (self.text.add_superscript if is_raised else self.text.add)(line)

    def _is_unread(self, run: Element, paragraph_style: Element) -> bool:
        formats = self._formats(run, paragraph_style)
        return any(formats.get(tag, "0") not in ("0", "false", "off") for tag in _UNREAD_FORMATS)

    def _is_raised(self, run: Element) -> bool:
        return self._formats(run).get(qn("w:vertAlign")) == "superscript"

    def _formats(self, run: Element, paragraph_style: Element = None) -> dict[str, str | None]:
        style = self._style(run.find(f"{qn('w:rPr')}/{qn('w:rStyle')}"))
        sources = (source for source in (paragraph_style, style, run) if source is not None)
        settings = (child for source in sources for child in source.iterfind(f"{qn('w:rPr')}/*"))
        return {setting.tag: setting.get(_VALUE) for setting in settings}

    def _style(self, reference: Element) -> Element:
        return None if reference is None else self._styles.get(reference.get(_VALUE))


def _runs_on(paragraph: Element) -> bool:
    """A deleted mark joins two paragraphs, and a large initial is a paragraph of its own."""
    mark = paragraph.iterfind(f"{qn('w:pPr')}/{qn('w:rPr')}/*")
    frame = paragraph.find(f"{qn('w:pPr')}/{qn('w:framePr')}")
    is_initial = frame is not None and frame.get(qn("w:dropCap"), "none") != "none"
    return is_initial or any(child.tag in _LEFT_OUT for child in mark)


def _run_text(run: Element) -> str:
    parts = (
        (child.text or "").replace("\n", " ")
        if child.tag in _TEXT
        else _CHARACTERS.get(child.tag, "")
        for child in run
    )
    return "".join(parts)


def _outermost(element: Element, tags: set[str]) -> Iterator[Element]:
    """The descendants with one of `tags`, but not those inside one another or a deletion."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _LEFT_OUT and (
            child.tag not in _LEFT_OUT_IF or child.find(_LEFT_OUT_IF[child.tag]) is None
        ):
            yield from _outermost(child, tags)
