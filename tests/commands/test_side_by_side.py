"""`srl-view` with trees, and with several systems."""

import re
from xml.etree import ElementTree

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import Sentence, Tree
from srl_plugins.reports.side_by_side import GOLD, System, systems_page, systems_text
from tests.data import FIXTURES, frame
from tests.runs import Loaded, allennlp

WORDS = ("<Lea>", "wants", "to", "go")
TREE = Tree((2, 0, 4, 2), ("nsubj", "root", "mark", "<x>"))
TRAIN = FIXTURES / "dependency/train.conll09"


def system(name, *arguments, **options):
    return System(name, [Sentence(WORDS, (frame(3, *arguments),), True, TREE)], **options)


def test_paths_components_and_differences():
    systems = [
        system("right", (0, "ARG0"), components={(1, 1): 4}),
        system("wrong", (2, "ARG1")),
        System("blind", [Sentence(WORDS, ())]),
    ]
    text = systems_text(systems, system(GOLD, (0, "ARG0")), trees=True)
    assert "tree of gold, right, wrong" in text
    assert "        to (mark of go)" in text
    assert re.search(r"gold +\+\[ARG0: <Lea>\]", text)
    assert re.search(r"right +\[ARG0: <Lea>\].*\n.*ARG0: up 1, down 1, component 4\n", text)
    assert re.search(r"wrong +<Lea> wants ✗\[ARG1: to\].*\n.*ARG1: up 0, down 1\n", text)
    assert text.endswith("no frame")


def test_the_drawing_has_an_arc_for_each_word_and_keeps_text_as_text():
    page = systems_page([system("<b>", (0, "ARG0"))], None, trees=True)
    svg = ElementTree.fromstring(re.search("<svg.*</svg>", page)[0])
    assert len(svg.findall("path")) == len(WORDS)
    assert {own.text for own in svg.findall("text")} == {*WORDS, *TREE.relations}
    assert "<Lea>" not in page and "tree of &lt;b&gt;" in page


def test_archives_and_files_stand_beside_the_gold(archive_of, capsys):
    systems = [f"--system={name}={archive_of(name)}" for name in ("mixture", "multitask")]
    capsys.readouterr()
    allennlp("srl-view", "--gold", TRAIN, *systems, f"--system=copy={TRAIN}", "--trees")
    text = capsys.readouterr().out
    child = Loaded(archive_of("mixture")).model.component_table()[1]
    assert f"up 0, down 1, component {child['component']}" in text
    assert re.search("tree of gold.*copy", text) and re.search("tree of .*multitask", text)


def test_trees_need_a_parser(archive_of):
    with pytest.raises(ConfigurationError, match="no tree to draw"):
        allennlp(
            "srl-view", "--text", "Owls hunt.", "--trees", "--model", archive_of("transformer")
        )
