"""Word, HTML, Markdown and subtitles, and what all formats refuse."""

import io
import sys
from unittest import mock

import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from srl_plugins.documents import DocumentError, _word, extract_text, formats
from srl_plugins.text.segmentation import Segmenter
from tests.document_files import PARAGRAPHS, in_each_format, word

FILES = in_each_format()
ENGLISH = Segmenter("en")


def extracted(suffix, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return extract_text(io.BytesIO(content), name=f"a.{suffix}", **options)


def paragraphs(suffix, content):
    return extracted(suffix, content).text.replace("\u2029", "").split("\n\n")


def sentences(suffix, content):
    clean, found = ENGLISH.split(extracted(suffix, content).text)
    return [clean.text[words[0][0] : words[-1][1]] for words in found]


@pytest.mark.parametrize("suffix", FILES)
def test_each_format_gives_the_same_words(suffix):
    assert extracted(suffix, FILES[suffix]).text.split() == " ".join(PARAGRAPHS).split()


@pytest.mark.parametrize("suffix", ["html", "md", "srt", "vtt"])
def test_saved_on_windows(suffix):
    text, due = FILES[suffix].decode().replace("baker", "café"), PARAGRAPHS[0][10:30]
    assert f"café {due}" in extracted(suffix, "\ufeff" + text.replace("\n", "\r\n")).text
    assert "café" in extracted(suffix, text.encode("cp1252"), encoding="cp1252").text
    with pytest.raises(DocumentError, match="--encoding"):
        extracted(suffix, text.encode("cp1252"))


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("pdf", FILES["pdf"][:100], "damaged"),
        ("pdf", b"", "empty"),
        ("docx", FILES["docx"][:-100], "damaged"),
        ("docx", b"\xd0\xcf\x11\xe0" + bytes(100), "encrypted"),
        ("srt", "1\n00:00 --> soon\nGo.\n", "damaged"),
        ("txt", FILES["pdf"], "--format pdf"),
        ("txt", "<!DOCTYPE html><p>Go.", "--format html"),
        ("txt", "id\ttext\n1\tGo.\n", "--format csv"),
        ("rtf", r"{\rtf1 Go.}", "cannot be read"),
        ("html", FILES["pdf"], "--format pdf"),
        ("docm", FILES["docx"], "Office file"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_refused_with_its_cause(suffix, content, cause):
    with pytest.raises(DocumentError, match=cause):
        extracted(suffix, content)


def test_a_missing_extra_is_named():
    with mock.patch.dict(sys.modules, docx=None):
        del sys.modules[_word.__name__]
        with pytest.raises(DocumentError, match="extra 'documents'"):
            extracted("docx", FILES["docx"])


def test_limits(monkeypatch):
    for module in _word, formats:
        monkeypatch.setattr(module, "MAX_MARKUP_BYTES", 1_000_000)
    with pytest.raises(DocumentError, match="unpacks to more than the limit of 1 MB"):
        extracted("docx", word(["a" * 2_000_000]))
    with pytest.raises(DocumentError, match="limit of 1 MB"):
        extracted("html", "a" * 2_000_000)


def test_word_with_tracked_changes_hidden_text_and_a_table():
    runs = (
        '<w:r><w:t xml:space="preserve">They </w:t></w:r>'
        "<w:del><w:r><w:delText>always</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>never</w:t></w:r></w:ins>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>"
        "<w:hyperlink><w:r><w:tab/><w:t>left.</w:t></w:r></w:hyperlink>"
        '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>12</w:t></w:r>'
    )

    def change(document):
        document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))
        cells = document.add_table(1, 3).rows[0].cells
        cells[0].merge(cells[1]).text, cells[2].text = "Owls hunt", "Birds sing"
        document.add_paragraph("The end.")

    assert paragraphs("docx", word([], change)) == [
        *("They never left.", "Owls hunt", "Birds sing", "The end.")
    ]


def test_a_web_page_without_its_furniture():
    page = """<title>Go</title><style>p {}</style><header>Join us</header>
    <div class="cookie-banner">We use cookies.</div><ul><li><a href="/">Home</a></ul>
    <h1>Owls</h1><p>Owls don&#39;t <b>hu</b>nt
    mice.<sup><a href="#n1">[1]</a></sup> <span hidden>No.</span><!-- or do they -->
    <ul><li>Birds sing<li>It has 9 m<sup>2</sup></ul><footer>All rights are reserved.</footer>"""
    assert paragraphs("html", page) == [
        "Owls",
        "Owls don't hunt mice.",
        "Birds sing",
        "It has 9 m²",
    ]
    assert paragraphs("html", '<meta charset="cp1252"><p>Café'.encode("cp1252")) == ["Café"]


def test_markdown():
    text = (
        "# Owls\n- Owls *hunt*[^1]\n  `mice`\n- ![a](b) Go\n\n| a | b |\n|-|-|\n\n[^1]: At night."
    )
    assert paragraphs("md", text) == ["Owls", "Owls hunt mice", "Go", "a", "b", "At night."]


def vtt(*cues):
    timed = (f"00:0{n}.000 --> 00:0{n}.900 align:start\n{cue}\n\n" for n, cue in enumerate(cues))
    return "WEBVTT\n\n" + "".join(timed)


def test_subtitles_lose_speakers_and_sounds_and_keep_times():
    result = extracted("vtt", vtt("<v Ann>They never...", "...left [music]", "- Why?\n- BO: Rain."))
    assert result.text == "They never left\n\nWhy?\n\nRain."
    assert result.places == ((0, "00:00:00.000"), (11, "00:00:01.000"), (17, "00:00:02.000"))


def test_without_stops_a_capital_may_start_a_sentence():
    assert paragraphs("vtt", vtt("Owls hunt", "mice", "Birds sing")) == [
        "Owls hunt mice\nBirds sing"
    ]
    assert paragraphs("vtt", vtt("Owls fly to", "Rome.")) == ["Owls fly to Rome."]


def test_rolling_captions_are_read_once():
    cues = "owls<00:00:00.500><c> hunt</c>", "owls hunt\nmice at", "mice at\nnight"
    assert paragraphs("vtt", vtt(*cues)) == ["owls hunt mice at night"]


def test_rolling_captions_that_hold_a_line_between_two_cues():
    cues = "they never", "they never\n ", "they never\napproved it", "approved it\n "
    assert paragraphs("vtt", vtt(*cues)) == ["they never approved it"]


@pytest.mark.parametrize(
    ("cues", "due"),
    [
        (["&gt;&gt; They left.", "&gt;&gt; ANN: Why? &gt;&gt; Rain."], "They left.|Why?|Rain."),
        (["- Who left? - Ann did.", "I had to--", "--go."], "Who left?|Ann did.|I had to go."),
        (["Remember: we left.", "Warning: it is hot."], "Remember: we left.|Warning: it is hot."),
        (["ann l: We never", "ann l: left.", "Émile (he/him): Why?"], "We never left.|Why?"),
        (["He left the agency (NASA). (SIGHS)"], "He left the agency (NASA)."),
        (["\x1b[1;31mANN:\x1b[0m Owls \x1b[32mhunt [music] mice.\x1b[m"], "Owls hunt mice."),
        (["Go from A --> B."], "Go from A --> B."),
    ],
)
def test_speech_is_told_from_what_marks_it(cues, due):
    assert sentences("vtt", vtt(*cues)) == due.split("|")


def test_cues_are_read_once_and_in_the_order_of_their_times():
    cues = (3, 4, "approved it."), (1, 2, "The board never"), (2, 3, "The board never")
    content = "".join(f"1\n00:00:0{a},000 --> 00:00:0{b},000\n{text}\n\n" for a, b, text in cues)
    assert sentences("srt", content) == ["The board never approved it."]


@pytest.mark.parametrize("time", ["00:0x", ":00:01.000"])
def test_damaged_times_cost_no_speech(time):
    result = extracted("vtt", vtt("Owls hunt.", "Birds sing.").replace("00:01.000", time))
    assert result.text == "Owls hunt. Birds sing."
    assert f"'{time} -->" in result.warnings[0]


CELLS = ["Sales rose", "prices fell", "the firm hired", "staff left"]


def test_no_sentence_runs_over_cells_or_items():
    def add_table(document):
        for cell, text in zip(document.add_table(1, 4).rows[0].cells, CELLS, strict=True):
            cell.text = text

    def add_list(document):
        for text in CELLS:
            document.add_paragraph(text, "List Bullet")

    assert sentences("html", "<table><tr><td>" + "<td>".join(CELLS)) == CELLS
    assert sentences("md", "- " + "\n- ".join(CELLS)) == CELLS
    assert sentences("docx", word([], add_table)) == sentences("docx", word([], add_list)) == CELLS


def test_a_sentence_runs_over_paragraphs_that_were_pasted_lines():
    lines = ["After a long meeting on Monday evening the directors never", "approved the merger."]
    assert sentences("docx", word(lines)) == [" ".join(lines)]


@pytest.mark.parametrize(
    ("page", "due"),
    [
        ('<div id="acme-banner-sdk"><p>We use cookies.</div><p>Go.', "Go."),
        ('<article><div class="cookie-recipe">Bake the cookies.</div>', "Bake the cookies."),
        ("<header><nav>Home</nav><h1>Owls hunt</h1></header><p>Go.", "Owls hunt|Go."),
        ('<header><h1><a href="/">The Owl</a></h1></header><p>Go.', "Go."),
        ('<p><b aria-hidden="true">G</b><b class="sr-only">G</b>o.', "Go."),
        ('<p>Owls hunt.</p><script src="a.js"/><p>Go.</p>', "Owls hunt.|Go."),
        ("<p>Go.<sup><style>a {}</style>[2]</sup> It is 2<sup>10</sup>.", "Go. It is 2¹⁰."),
        ('<p>We <span style="text-decoration: line-through">never</span> left.', "We left."),
        (b'<meta charset="iso-8859-1"><p>Owls don\x92t hunt\x85', "Owls don’t hunt…"),
    ],
)
def test_what_a_web_page_shows(page, due):
    assert paragraphs("html", page) == due.split("|")


@pytest.mark.parametrize("wrapper", ['class="content sidebar"', 'aria-hidden="true"'])
def test_what_holds_most_of_a_pages_prose_is_no_furniture(wrapper):
    page = f"<div {wrapper}><p>{'<p>'.join(PARAGRAPHS * 2)}</div><div class=sidebar><p>Join.</div>"
    assert paragraphs("html", page) == PARAGRAPHS * 2


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ('+++\ntitle = "Home"\n+++\nGo.', "Go."),
        ("---\n# Notes\ntags: [a]\n---\nGo.", "Go."),
        ("---\n\nOwls hunt.\n\n---\n\nGo.", "Owls hunt.|Go."),
        ("Use a <select> or <title>.\n\n<b>Go</b>.", "Use a <select> or <title>.|Go."),
        ("It takes 3~4 or 5~6 ~~days~~ weeks.", "It takes 3~4 or 5~6 weeks."),
        ("It cost $5 or $6.\n\n$$\nx = 1\n$$\n\n{% include a %}", "It cost $5 or $6."),
        ("# Owls {#top}\n[[Strix|They]] hunt.", "Owls|They hunt."),
        ("**Ann:** We left\n**Bo:** I stayed", "Ann: We left|Bo: I stayed"),
    ],
)
def test_markdown_loses_its_markup_and_no_prose(text, due):
    assert sentences("md", text) == due.split("|")


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    code = f"<w:r><w:instrText>{instruction[0]}</w:instrText></w:r>{instruction[1]}"
    return f"{begin}{code}{separate}{result}{end}"


BOX = f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:pict></w:r>"
DELETED_ROW = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('No.')}</w:p></w:tc></w:tr>"


@pytest.mark.parametrize(
    ("first", "due"),
    [
        (field(("IF", field(("REF a", ""), run("x"))), run("Stay.")), "Stay.|o."),
        (field(("TOC", ""), f"{run('One 1')}</w:p><w:p>{run('Two 2')}"), "o."),
        (f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("G")}', "Go."),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('G')}{BOX}", "Go.|Boxed"),
        (f"</w:p><w:tbl>{DELETED_ROW}</w:tbl><w:p>", "o."),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click here.')}</w:sdt>", "o."),
    ],
    ids=["nested fields", "contents", "initial", "text box", "deleted row", "prompt"],
)
def test_what_word_shows(first, due):
    def change(document):
        body = f"<w:body {nsdecls('w')}><w:p>{first}</w:p><w:p>{run('o.')}</w:p></w:body>"
        document.element.body[:0] = list(parse_xml(body))

    assert paragraphs("docx", word([], change)) == due.split("|")


def test_a_footnote_follows_the_body_unless_its_mark_is_deleted():
    def change(document):
        notes = "".join(
            f'<w:footnote w:id="{id}"><w:p>{run(text)}</w:p></w:footnote>'
            for id, text in enumerate(["Ask Ann.", "Ask Bo."])
        )
        content = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, content)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        kept, deleted = (f'<w:r><w:footnoteReference w:id="{id}"/></w:r>' for id in (0, 1))
        runs = f"{run('Owls')}{kept}{run(' hunt.')}<w:del>{deleted}</w:del>"
        document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))

    assert paragraphs("docx", word(["Go."], change)) == ["Owls hunt.", "Go.", "Ask Ann."]
