import pytest
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader

from srl_plugins.dataset_readers.sentence_field import sentence_of
from tests.data import FIXTURES, fixture, propositions

RAW = {"propositions": FIXTURES / "chinese/cpb1.0.txt", "treebank": FIXTURES / "chinese/bracketed"}


def read(reader, location, **options):
    reader = DatasetReader.from_params(Params({"type": reader, **options}))
    return [sentence_of(instance) for instance in reader.read(location)]


def edited(tmp_path, old, new):
    text = (FIXTURES / "dependency/dev.conll09").read_text()
    (tmp_path / "edited").write_text(text.replace(old, new, 1))
    return tmp_path / "edited"


def test_a_reader_takes_any_format_of_its_family():
    native = read("srl_conll2009", FIXTURES / "dependency/dev.up.conllu")
    assert native == read("srl_universal_propositions", FIXTURES / "dependency/dev.conll09")


@pytest.mark.parametrize(
    ("reader", "name", "message"),
    [
        ("srl_conll2005", "dependency/dev.conll09", "conll2009 format, which holds no span roles"),
        ("srl_conll2009", "span/dev.conll05", "holds no dependency roles"),
        ("srl_treebank", "span/dev.jsonlines", "holds no dependency trees"),
        ("srl_conll2009", "nowhere", "nowhere: no such file"),
    ],
)
def test_the_wrong_corpus_is_refused(reader, name, message):
    with pytest.raises(ConfigurationError, match=message):
        read(reader, FIXTURES / name)


@pytest.mark.parametrize(("trees", "head"), [("gold", 4), ("predicted", 5)])
def test_trees_come_from_the_gold_or_the_p_columns(trees, head, tmp_path):
    path = edited(tmp_path, "\t4\t4\tdet", "\t4\t5\tdet")
    assert read("srl_conll2009", path, trees=trees)[0].tree.heads[2] == head


def test_a_cyclic_gold_tree_is_refused(tmp_path):
    with pytest.raises(ConfigurationError, match=r"edited, line 1: .* cycle"):
        read("srl_conll2009", edited(tmp_path, "\t0\t0\troot", "\t4\t0\troot"))


def test_long_sentences_can_be_left_out():
    assert len(read("srl_conll2005", FIXTURES / "span/dev.conll05", max_words=5)) == 3


def test_separate_words_and_props():
    location = {"props": FIXTURES / "span/dev.props", "words": FIXTURES / "span/dev.words"}
    expected = propositions(fixture("span/dev.conll05"))
    assert propositions(read("srl_conll2005", location)) == expected


def test_the_raw_chinese_propbank_is_gb_unless_the_reader_says_otherwise(tmp_path):
    for path in (RAW["propositions"], *RAW["treebank"].iterdir()):
        (tmp_path / path.name).write_text(path.read_text("gb18030"), encoding="utf-8")
    copy = {"propositions": tmp_path / "cpb1.0.txt", "treebank": tmp_path}
    assert read("srl_chinese_propbank", copy, encoding="utf-8") == read("srl_chinese_propbank", RAW)


def test_a_location_can_have_its_own_encoding(tmp_path):
    columns = FIXTURES / "chinese/train.columns"
    (tmp_path / "gb").write_text(columns.read_text("utf-8"), encoding="gb18030")
    found = read("srl_chinese_propbank", {"path": tmp_path / "gb", "encoding": "gb18030"})
    assert found == read("srl_chinese_propbank", columns)


def test_a_treebank_gives_words_and_trees_alone():
    sentence = read("srl_treebank", FIXTURES / "dependency/dev.conll09")[0]
    assert (sentence.frames, sentence.tree.heads) == (None, (2, 0, 4, 2, 2))
