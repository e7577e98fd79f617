import pytest

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.formats.chinese_propbank import read_chinese_propbank
from tests.data import FIXTURES, fixture, frame, propositions

PROPOSITIONS, TREES = FIXTURES / "chinese/cpb1.0.txt", FIXTURES / "chinese/bracketed"


def test_the_raw_release_equals_its_columns():
    raw = read_chinese_propbank(PROPOSITIONS, TREES, "train")
    assert propositions(raw) == propositions(fixture("chinese/train.columns"))


def test_empty_elements_traces_and_split_arguments():
    *_, plans, says = read_chinese_propbank(PROPOSITIONS, TREES, "train")
    assert plans.words == ("老师", "打算", "买", "书", "。")
    assert plans.frames[1] == frame(2, (0, "ARG0"), (3, "ARG1"), roleset="买.01")
    assert says.frames[0] == frame(3, (0, "ARG1"), (2, "ARG0"), (5, 7, "C-ARG1"), roleset="说.01")


@pytest.mark.parametrize(("split", "first"), [("dev", "工人"), ("test", "学生")])
def test_the_usual_split(split, first):
    assert [s.words[0] for s in read_chinese_propbank(PROPOSITIONS, TREES, split)] == [first]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chtb_001.fid 5 1 gold a.01 ----- 1:0-rel", "no sentence 5"),
        ("chtb_001.fid 0 1 gold a.01 ----- 9:0-ARG0", "no terminal 9"),
        ("chtb_001.fid 0 1 gold a.01 ----- 0:9-ARG0", "above the top"),
        ("chtb_002.fid 0 1 gold a.01 ----- 1:0-rel", "0 files numbered 2"),
        ("chtb_001.fid 0", "not a proposition"),
    ],
)
def test_a_bad_proposition_names_its_line(line, cause, tmp_path):
    (tmp_path / "cpb").write_text(f"\n{line}\n")
    with pytest.raises(CorpusError, match=f"cpb, line 2: .*{cause}"):
        list(read_chinese_propbank(tmp_path / "cpb", TREES))


def test_a_file_without_propositions_is_refused(tmp_path):
    (tmp_path / "cpb").write_text("\n")
    with pytest.raises(CorpusError, match="cpb: the file is empty"):
        list(read_chinese_propbank(tmp_path / "cpb", TREES))


def test_a_chain_does_not_resolve_to_the_phrase_around_the_predicate(tmp_path):
    tree = "( (NP (CP (IP (NP (-NONE- *T*)) (VP (VV 来))) (DEC 的)) (NP (NN 人))) )"
    (tmp_path / "chtb_001.fid").write_text(tree, encoding="gb18030")
    (tmp_path / "cpb").write_text("chtb_001.fid 0 1 gold a.01 ----- 0:1*3:2*3:1-ARG0 1:0-rel")
    (found,) = read_chinese_propbank(tmp_path / "cpb", tmp_path)
    assert found.frames == (frame(0, (2, "ARG0"), roleset="a.01"),)
