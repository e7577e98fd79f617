"""Frames as HTML that needs no script and no other file."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from srl_plugins.corpus import Sentence
from srl_plugins.reports.frame_rows import Row, Stretch, frame_rows, role_family, with_words
from srl_plugins.reports.shown_sentence import ShownSentence, as_shown

if TYPE_CHECKING:
    from srl_plugins.results import LabelledSentence

Pairs = Iterable[tuple["Sentence | LabelledSentence", Sentence | None]]

# The service's page has the same look.
STYLE = Path(__file__).with_name("frames.css").read_text(encoding="utf-8")
KEY = """<ul class="key" aria-label="Key to the colours">
<li><mark class="v">V</mark> the predicate</li>
<li><mark class="arg0">ARG0</mark> usually who acts</li>
<li><mark class="arg1">ARG1</mark> usually what is affected</li>
<li><mark class="arg2">ARG2–5</mark> other participants</li>
<li><mark class="other">ARGM</mark> when, where, how, why or not</li>
<li><mark class="other doubtful">?</mark> the model is in doubt</li>
</ul>"""
_LEGEND = (
    "<p>✗ marks what the gold lacks. A gold frame is shown where it differs, "
    "with + on what was missed.</p>"
)


def frames_html(pairs: Pairs) -> str:
    """A fragment for a notebook or another page. Each sentence comes with its gold one, or None."""
    return _styled(_sections(pairs))


def _styled(content: str) -> str:
    return f'<style>{STYLE}</style>\n<div class="srl">{content}\n</div>'


def _sections(pairs: Pairs) -> str:
    shown = [(with_words(as_shown(sentence), gold), gold) for sentence, gold in pairs]
    legend = _LEGEND if any(gold for _, gold in shown) else ""
    sections = "\n".join(
        f"<section>{heading_html(sentence)}"
        f"{''.join(map(row_html, frame_rows(sentence, gold)))}</section>"
        for sentence, gold in shown
    )
    return f"{legend}\n{sections}"


def frames_page(pairs: Pairs) -> str:
    """`frames_html` as a whole page."""
    return as_page(_sections(pairs))


def as_page(content: str) -> str:
    return f"""<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Semantic roles</title>
<body style="max-width: 70em; margin: 1em auto; padding: 0 1em">
{_styled(KEY + content)}
</body>
"""


def heading_html(sentence: ShownSentence) -> str:
    text = f'<p class="sentence" dir="auto">{escape(sentence.text)}</p>' if sentence.words else ""
    return text + notice_html(sentence.notice) if sentence.notice else text


def notice_html(notice: str) -> str:
    return f'<em class="notice">{escape(notice)}</em>'


def row_html(row: Row) -> str:
    title = row.heading
    text = "".join(stretch.gap + _stretch(stretch, row.gold) for stretch in row.stretches)
    if row.standing:
        text += f'<small class="standing">{escape(row.standing)}</small>'
    if row.doubts:
        text += f'<small class="doubt">? {escape("; ".join(row.doubts))}</small>'
    note = f"<small>{escape(row.note)}</small>" if row.note else ""
    return (
        f'<div class="row{" gold" * row.gold}"><span class="title">{escape(title)}{note}</span>'
        f'<span dir="auto">{text}</span></div>'
    )


def _stretch(stretch: Stretch, gold: bool) -> str:
    if stretch.role is None:
        return escape(stretch.text)
    sign = (" +" if gold else " ✗") * stretch.differs + " ?" * stretch.doubtful
    classes = role_family(stretch.role) + " doubtful" * stretch.doubtful
    meaning = f"<i>{escape(stretch.meaning)}</i>" if stretch.meaning else ""
    return (
        f'<mark class="{classes}{" differs" * stretch.differs}">'
        f"{escape(stretch.text)}<b>{escape(stretch.role)}{sign}</b>{meaning}</mark>"
    )
