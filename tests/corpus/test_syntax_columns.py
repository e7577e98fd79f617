import pytest

from srl_plugins.corpus import Argument, read_corpus
from srl_plugins.corpus.formats.syntax_columns import constituents, tags, word_class
from tests.data import fixture, sentence

ROWS = "Old JJ {} * - - (A0*\nowls NNS {} * - - *)\nhunt VBP {} * 01 hunt (V*)\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("span/dev.conll05", ["noun", "verb"]),
        ("span/dev.gold_conll", ["noun", "verb"]),
        ("dependency/dev.conll09", ["noun", "verb"]),
        ("dependency/dev.up.conllu", ["noun", "verb"]),
        ("span/dev.words-props", []),
        ("span/dev.jsonlines", []),
    ],
)
def test_tags(name, expected):
    assert list(map(word_class, tags(fixture(name)[0])[:2])) == expected


def test_word_classes():
    found = list(map(word_class, ["VBZ", "AUX", "VV", "NNS", "PROPN", "JJR", "ADJ", "NUM", "ADV"]))
    assert found == [*["verb"] * 3, *["noun"] * 2, *["adjective"] * 2, None, None]


@pytest.mark.parametrize(
    ("bits", "expected"),
    [
        (["(S1(S(NP*", "*)", "(SBAR(VP*))))"], [(0, 2, "NP"), (0, 3, "S"), (2, 3, "SBAR")]),
        (["(S1(S(NP*", "*)", "*)"], []),
        (["(NP*", "*))", "*"], []),
        (["*", "*", "*"], []),
    ],
)
def test_constituents(bits, expected, tmp_path):
    (tmp_path / "corpus").write_text(ROWS.format(*bits))
    (read,) = read_corpus(tmp_path / "corpus")
    assert constituents(read) == [Argument(*phrase) for phrase in expected]


def test_a_sentence_made_in_code_has_neither():
    assert tags(sentence(2)) == constituents(sentence(2)) == []
