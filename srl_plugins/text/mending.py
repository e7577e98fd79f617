"""Undoing a text's layout: entities, ligatures, odd spaces, margins, wrapping and hyphenation."""

import re
import unicodedata
from collections.abc import Iterator
from html import entities, unescape

from srl_plugins.text.edits import Edit, EditedText, Span
from srl_plugins.text.hyphens import mended_hyphens
from srl_plugins.text.line_breaks import line_breaks
from srl_plugins.text.margins import (
    line_number_edits,
    page_number_edits,
    quotation_edits,
    time_edits,
)
from srl_plugins.text.rules import Rules
from srl_plugins.text.word_shapes import UNSPACED

# Colours, cursor movements and links, which a program that printed to a terminal leaves behind.
TERMINAL_CODE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|\(B)")
# Scraped text is often escaped twice, as in `&amp;#39;`.
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,31};)")
# Scraped reviews and posts keep the tags that end their lines and paragraphs.
_LINE_TAG = re.compile(r"<(?:(br ?/?)|/?p)>(?(1)(?:\r?\n)?)", re.IGNORECASE)
# Ligatures, typographic hyphens and invisible marks. A soft hyphen before white space is left for
# `mended_hyphens`. Joiners mean something in emoji and in some scripts, but not between a and z.
_TYPOGRAPHIC = re.compile(
    r"(?P<ligature>[\ufb00-\ufb06])|(?P<hyphen>[\u2010\u2011])"
    r"|(?P<control>[\x91-\x94\x96\x97])"  # cp1252's quotes and dashes, once read as Latin-1
    r"|[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    r"|(?<=[A-Za-z])[\u200c\u200d](?=[A-Za-z])|\xad(?!(?<=\w\xad)\s)"
)
# All white space but a single plain space between two words.
_GAP = re.compile(r"\xad\s+|\s{2,}|[^\S ]|(?<=\w-) ")
_AFTER_DASH = re.compile(r"(?<=\S[—–])|(?<=[^\s-]--)|(?<=[\w/]/)\s++[a-z\d]")
_BEFORE_DASH = re.compile(r"(?:--|—)\w")


class CleanText:
    """A text without its layout. Its only white space is single spaces and line feeds.

    A line feed stands where a heading, an item or a paragraph ends, and a space where a line was
    only wrapped. With `one_sentence`, every line counts as wrapped.
    """

    def __init__(self, original: str, rules: Rules, one_sentence: bool = False) -> None:
        self.text = original
        self._steps: list[EditedText] = []
        self._edit((*code.span(), "") for code in TERMINAL_CODE.finditer(self.text))
        if "<" in self.text:
            self._edit(_tag_edits(self.text))
        self._edit(_entity_edits(self.text))
        self._edit(_character_edits(self.text))
        if "\n" in self.text:
            self._edit(quotation_edits(self.text))
            self._edit(time_edits(self.text))
            self._edit(line_number_edits(self.text))
            self._edit(page_number_edits(self.text, rules))
        self._edit(_space_edits(self.text, rules, one_sentence))

    def original_spans(self, spans: list[Span]) -> list[Span]:
        """The places in the original of spans of `text`."""
        for step in reversed(self._steps):
            spans = step.source_spans(spans)
        return spans

    def _edit(self, edits: Iterator[Edit]) -> None:
        if found := list(edits):
            self._steps.append(EditedText(self.text, found))
            self.text = self._steps[-1].text


def _tag_edits(text: str) -> Iterator[Edit]:
    has_paragraphs = "</p>" in text or "</P>" in text
    for match in _LINE_TAG.finditer(text):
        # A tag between two words with spaces, as in "a <br> tag", is only mentioned.
        start, end = match.span()
        is_mentioned = re.fullmatch("[a-z] {2}[a-z]", text[start - 2 : start] + text[end : end + 2])
        if not is_mentioned and (match[1] or has_paragraphs):
            yield start, end, "\n" if match[1] else "\n\n"


def _entity_edits(text: str) -> Iterator[Edit]:
    for match in _ENTITY.finditer(text):
        if match[1][0] == "#" or match[1] in entities.html5:
            yield *match.span(), unescape(f"&{match[1]}")


def _character_edits(text: str) -> Iterator[Edit]:
    for match in () if text.isascii() else _TYPOGRAPHIC.finditer(text):
        if match["ligature"]:
            yield *match.span(), unicodedata.normalize("NFKC", match[0])
        elif match["control"]:
            yield *match.span(), match[0].encode("latin-1").decode("cp1252")
        else:
            yield *match.span(), "-" if match["hyphen"] else ""


def _space_edits(text: str, rules: Rules, one_sentence: bool) -> Iterator[Edit]:
    gaps = list(_GAP.finditer(text))
    if not gaps:
        return
    breaks = set() if one_sentence else set(line_breaks(text, rules))
    hyphens = mended_hyphens(text, [gap.span() for gap in gaps], breaks, rules)
    for gap in gaps:
        start, end = gap.span()
        if end in hyphens:
            yield hyphens[end]
        elif end in breaks:
            yield start, end, "\n"
        else:
            wrapped = "\n" in gap[0] or "\r" in gap[0]
            yield start, end, "" if wrapped and _needs_no_space(text, start, end, rules) else " "


def _needs_no_space(text: str, start: int, end: int, rules: Rules) -> bool:
    """Lines are also wrapped at an unspaced dash or slash, and anywhere in an unspaced script."""
    if (
        start == 0
        or end == len(text)
        or text[start - 1] in rules.dashes
        or text[end] in rules.dashes
    ):
        return False
    if UNSPACED.match(text, start - 1) and UNSPACED.match(text, end):
        return True
    return bool(_AFTER_DASH.match(text, start) or _BEFORE_DASH.match(text, end))
