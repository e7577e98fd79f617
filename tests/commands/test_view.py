import io
import json
import sys
from html.parser import HTMLParser

import pytest

from srl_plugins.corpus import Sentence
from srl_plugins.reports.frame_page import frames_page
from srl_plugins.reports.frame_text import frames_text
from tests.data import FIXTURES, frame, sentence
from tests.runs import allennlp

OWLS = "hunt.01  [ARG0: Owls] [V: hunt] [ARG1: mice] ."


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def view(archive_of, capsys):
    def run(*arguments):
        archive = archive_of("mixture")
        capsys.readouterr()
        allennlp("srl-view", "--model", archive, *arguments)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffBirds sing.\r\nOwls hunt mice.\r\n",
        '{"sentence": "Birds sing."}\n\n{"text": "Owls hunt mice."}',
        (FIXTURES / "archives/mixture.jsonl").read_text(),
        (FIXTURES / "span/train.conll05").read_text(),
    ],
    ids=["text", "inputs", "predictions", "corpus"],
)
def test_what_it_takes(content, view, tmp_path):
    (tmp_path / "input").write_bytes(content.encode())
    assert OWLS in view(tmp_path / "input")


def test_text_from_the_command_line_and_standard_input(view, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Owls hunt mice.")))
    assert view("--text", "Owls hunt mice.") == view("-") == f"Owls hunt mice .\n  {OWLS}\n"


def test_gold_alone_is_labelled_and_compared(view, tmp_path):
    text = (FIXTURES / "dependency/train.conll09").read_text()
    (tmp_path / "gold").write_text(text.replace("A0", "A3", 1))
    shown = view("--gold", tmp_path / "gold")
    assert (shown.count("✗[ARG0: Owls]"), shown.count("+[ARG3: Owls]")) == (1, 1)


def test_differences():
    system = sentence(5, frame(1, (0, "ARG0"), (2, 4, "ARG1")), frame(2), frame(3))
    gold = sentence(5, frame(1, (0, "ARG0"), (2, 5, "ARG1")), frame(3), frame(4))
    assert frames_text(system, gold).splitlines()[1:] == [
        "  w1       [ARG0: w0] [V: w1] ✗[ARG1: w2 w3] w4",
        "  gold w1  [ARG0: w0] [V: w1] +[ARG1: w2 w3 w4]",
        "  w2       w0 w1 ✗[V: w2] w3 w4",
        "  w3       w0 w1 w2 [V: w3] w4",
        "  gold w4  w0 w1 w2 w3 +[V: w4]",
    ]
    assert frames_page([(system, gold)]).count(' differs"') == 4


def test_overlapping_arguments_all_show():
    shown = frames_text(sentence(2, frame(1, (0, "ACT"), (0, "PAT"), (1, "ARG0"))))
    assert shown.splitlines()[1:] == ["  w1  [ACT: w0] [V: w1]", "      [PAT: w0] [ARG0: w1]"]


def test_text_stays_text(view, tmp_path):
    script, role = "<script>alert(1)</script>", '"><img src=x onerror=alert(1)>'
    verb = {"index": 1, "roleset": script, "arguments": [{"role": role, "start": 0, "end": 1}]}
    (tmp_path / "in").write_text(json.dumps({"words": [script, "&lt;", script], "verbs": [verb]}))
    view(tmp_path / "in", "--output-file", tmp_path / "page.html")
    page = Page((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert not {"script", "img", "link"} & page.tags
    assert not {"src", "href", "onerror"} & page.attributes
    assert (page.text.count(script), page.text.count(role), page.text.count("&lt;")) == (5, 1, 2)
    assert frames_text(Sentence(("\x1b[2J",))) == r"\x1b[2J"
