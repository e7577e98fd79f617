"""Word, HTML, Markdown and subtitles, and what all formats refuse."""

import io
import sys
from unittest import mock

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from srl_plugins.documents import DocumentError, _word, extract_text, formats
from tests.document_files import PARAGRAPHS, in_each_format, word

FILES = in_each_format()


def extracted(suffix, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return extract_text(io.BytesIO(content), name=f"a.{suffix}", **options)


def paragraphs(suffix, content):
    return extracted(suffix, content).text.split("\n\n")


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
    ],
    ids=range(9),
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
