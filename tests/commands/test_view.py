import io
import json
import sys
from html.parser import HTMLParser

import pytest
from allennlp.common.checks import ConfigurationError

import srl_plugins
from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.reports.frame_page import frames_page
from srl_plugins.reports.frame_text import frames_text
from tests.data import FIXTURES, frame, sentence
from tests.runs import allennlp

OWLS = "hunt.01  [ARG0: Owls] [V: hunt] [ARG1: mice]"
FRAMED = FIXTURES / "archives/span_framed.tar.gz"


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
def view(capsys):
    def run(*arguments):
        archive = FIXTURES / "archives/mixture.tar.gz"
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
    assert view("--text", "Owls hunt mice.") == view("-") == f"Owls hunt mice.\n  {OWLS}.\n"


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


@pytest.fixture(scope="module")
def srl():
    return srl_plugins.load(FRAMED)


@pytest.fixture(params=["terminal", "page", "side by side", "pipe"])
def view_lines(request, view, tmp_path, monkeypatch):
    """The text that each kind of view shows for a file of JSON lines."""

    def run(*records):
        path, page = tmp_path / "in.jsonl", tmp_path / "page.html"
        path.write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in records))
        if request.param == "page":
            view(path, "--output-file", page)
            return Page(page.read_text(encoding="utf-8")).text
        if request.param == "pipe":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
            return view("-")
        if request.param == "side by side":
            return view(path, f"--system=other={path if 'verbs' in path.read_text() else FRAMED}")
        return view(path)

    return run


def test_stored_doubt_and_spacing_are_shown(view_lines, srl):
    record = srl("Owls hunt mice, don't they (at night)?").to_json()
    verb = record["sentences"][0]["verbs"][0]
    verb.update(score=0.6, roleset_score=0.5, roleset_known=False)
    verb["arguments"][0]["score"] = 0.4
    shown = view_lines(record)
    assert "Owls hunt mice, don't they (at night)?" in shown
    for doubt in "60% sure that this is a predicate", "50% sure of this sense", "40% sure of ARG0":
        assert doubt in shown
    assert "the sense is a guess" in shown


def test_failures_are_shown_among_the_rest(view_lines, srl):
    inputs = [{"id": "d7", "tokens": 3}, {"text": f"Owls hunt mice.\n\n{'a' * 20_001}"}]
    for records in inputs, srl.predictor.predict_batch_json(inputs):
        shown = view_lines(*records)
        assert "1 (id d7) could not be labelled. 'tokens' must be" in shown
        assert "2 could not be labelled. The sentence at character 17" in shown
        assert "Owls hunt mice." in shown


def test_a_broken_first_line_does_not_make_prose_of_the_inputs(view, tmp_path):
    (tmp_path / "in").write_text('{"sentence": "Birds sing.\n{"sentence": "Owls hunt mice."}')
    shown = view(tmp_path / "in")
    assert "Input 1 could not be labelled. The line is not JSON" in shown and OWLS in shown


def test_it_fails_if_nothing_can_be_labelled(view):
    with pytest.raises(ConfigurationError, match="the limit is 20,000"):
        view("--text", "a" * 20_001)


def test_a_failed_prediction_misses_all_that_the_gold_has(view, srl, tmp_path):
    (tmp_path / "gold").write_text(json.dumps(srl("Owls hunt mice.").to_json()))
    (tmp_path / "in").write_text(json.dumps({"error": "Too long.", "words": [], "verbs": []}))
    shown = view(tmp_path / "in", "--gold", tmp_path / "gold")
    assert "Too long." in shown and "+[ARG0: Owls] +[V: hunt]" in shown


def test_another_language_gets_a_notice_in_every_view(view_lines, srl):
    german = "Der Hund hat die Katze und das Kind gesehen."
    result = srl(german)
    views = view_lines({"text": german}), view_lines(result.to_json())
    for shown in *views, Page(result._repr_html_()).text, frames_text(result.sentences[0]):
        assert "Not in the model's language" in shown


def test_doubt_is_marked_without_colour_and_the_page_has_a_key():
    doubted = Argument(0, 1, "ARG0", score=0.4), Argument(2, 3, "ARG1", score=0.7)
    shown = sentence(3, Frame(1, doubted, score=0.6))
    assert "[ARG0?: w0] [V?: w1] [ARG1: w2]" in frames_text(shown)
    text = Page(frames_page([(shown, None)])).text
    assert "w0ARG0 ? w1V ? w2ARG1?" in text and "usually who acts" in text


def test_a_notebook_shows_why_a_text_failed(srl):
    (result,) = srl.pipe([3])
    assert "The text could not be labelled" in result._repr_html_()


def test_a_corrected_argument_is_shown_as_corrected(view, srl, tmp_path):
    record = srl("The baker sold warm bread to a sailor.").to_json()
    record["sentences"][0]["verbs"][0]["arguments"][1].update(text="bread", score=0.1)
    (tmp_path / "in").write_text(json.dumps(record))
    assert "warm [ARG1: bread]" in view(tmp_path / "in")


def test_a_document_is_shown_without_its_markup(view, tmp_path):
    (tmp_path / "page.html").write_text("<script>run()</script><p>Owls <b>hunt</b> mice.</p>")
    assert view(tmp_path / "page.html") == f"Owls hunt mice.\n  {OWLS}.\n"


@pytest.mark.parametrize("score", ["N/A", None, float("nan")])
def test_a_damaged_score_is_refused_with_its_line(score, view, srl, tmp_path):
    sound, damaged = (srl("Owls hunt mice. Birds sing.").to_json() for _ in range(2))
    damaged["sentences"][0]["verbs"][0]["score"] = score
    (tmp_path / "in").write_text(f"{json.dumps(sound)}\n{json.dumps(damaged)}")
    with pytest.raises(ConfigurationError, match=r"line 2: .*not a (finite )?number"):
        view(tmp_path / "in")
