"""Frames as HTML that needs no script and no other file."""

from collections.abc import Iterable
from html import escape

from srl_plugins.corpus import Sentence
from srl_plugins.reports.frame_rows import Row, Stretch, frame_rows, role_family

_STYLE = """
.srl { font: 15px/2.1 system-ui, sans-serif; overflow-wrap: anywhere; text-align: start }
.srl section { padding: .5em 0; border-bottom: 1px solid #8884 }
.srl .sentence { margin: 0; font-weight: 600 }
.srl .row { display: grid; grid-template-columns: 10em 1fr; gap: .8em; margin: .2em 0 }
.srl .title { font: 13px/31px ui-monospace, monospace; opacity: .75 }
.srl mark { color: #1a1a1a; background: #e4e4e4; padding: .2em .4em; border-radius: .3em }
.srl mark b { font-size: .7em; margin-inline-start: .5em; white-space: nowrap }
.srl .v { background: #ffe08a } .srl .arg0 { background: #b5dcf7 }
.srl .arg1 { background: #bfe8c5 } .srl .arg2 { background: #e6cdf2 }
.srl .differs { outline: 2px solid #d1242f }
.srl .gold .differs { outline-style: dashed }
"""
_LEGEND = (
    "<p>✗ marks what the gold lacks. A gold frame is shown where it differs, "
    "with + on what was missed.</p>"
)


def frames_html(pairs: Iterable[tuple[Sentence, Sentence | None]]) -> str:
    """A fragment for a notebook or another page. Each sentence comes with its gold one, or None."""
    pairs = list(pairs)
    legend = _LEGEND if any(gold for _, gold in pairs) else ""
    sections = "\n".join(
        f'<section><p class="sentence" dir="auto">{escape(" ".join(sentence.words))}</p>'
        f"{''.join(map(_row, frame_rows(sentence, gold)))}</section>"
        for sentence, gold in pairs
    )
    return f'<style>{_STYLE}</style>\n<div class="srl">{legend}\n{sections}\n</div>'


def frames_page(pairs: Iterable[tuple[Sentence, Sentence | None]]) -> str:
    return f"""<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Semantic roles</title>
<body style="max-width: 70em; margin: 1em auto; padding: 0 1em">
{frames_html(pairs)}
</body>
"""


def _row(row: Row) -> str:
    title = f"gold {row.title}" if row.gold and row.title else row.title
    text = " ".join(_stretch(stretch, row.gold) for stretch in row.stretches)
    return (
        f'<div class="row{" gold" * row.gold}"><span class="title">{escape(title)}</span>'
        f'<span dir="auto">{text}</span></div>'
    )


def _stretch(stretch: Stretch, gold: bool) -> str:
    if stretch.role is None:
        return escape(stretch.text)
    sign = (" +" if gold else " ✗") * stretch.differs
    return (
        f'<mark class="{role_family(stretch.role)}{" differs" * stretch.differs}">'
        f"{escape(stretch.text)}<b>{escape(stretch.role)}{sign}</b></mark>"
    )
