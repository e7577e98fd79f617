"""The layouts of LISA, deep_srl and crfsrl."""

import pytest

from srl_plugins.corpus import CorpusError, Sentence, detect_format, read_corpus
from srl_plugins.dataset_readers.span import Conll2005Reader
from tests.data import frame, propositions

WORDS = ("Lea", "wants", "to", "go")
FRAMES = frame(1, (0, "ARG0"), (2, 4, "ARG1")), frame(3, (0, "ARG0"))
TEXTS = {
    "lisa": """d 0 0 Lea NNP NNP 2 nsubj _ - - - - * B-A0 B-A0
d 0 1 wants VBZ VBZ 0 root _ 01 want - - * B-V O
d 0 2 to TO TO 4 aux _ - - - - * B-A1 O
d 0 3 go VB VB 2 xcomp _ 02 go - - * I-A1 B-V
""",
    "deep_srl": """1 Lea wants to go ||| B-A0 B-V B-A1 I-A1
3 Lea wants to go ||| B-A0 O O B-V
""",
    "crfsrl": """1 Lea _ _ _ _ _ _ 2:B-A0|4:B-A0 _
2 wants want _ _ _ _ _ 0:[prd] _
3 to _ _ _ _ _ _ 2:B-A1 _
4 go go _ _ _ _ _ 0:[prd]|2:I-A1 _
""".replace(" ", "\t"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_the_roles_are_read(name, tmp_path):
    separator = "" if name == "deep_srl" else "\n"
    (tmp_path / "a").write_text(separator.join([TEXTS[name]] * 2))
    assert detect_format(tmp_path / "a") == name
    sentences = list(Conll2005Reader().usable_sentences(tmp_path / "a"))
    assert propositions(sentences) == propositions([Sentence(WORDS, FRAMES)] * 2)
    assert sentences[0].frames[1].roleset == ("go.02" if name == "lisa" else None)


@pytest.mark.parametrize("name", TEXTS)
def test_a_bad_tag_is_named(name, tmp_path):
    (tmp_path / "a").write_text(TEXTS[name].replace("I-A1", "X-A1"))
    with pytest.raises(CorpusError, match=r"line \d: .*X-A1"):
        list(read_corpus(tmp_path / "a"))
