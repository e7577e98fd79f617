import gzip
import re
from dataclasses import replace

import pytest

from srl_plugins.corpus import CorpusError, Tree, detect_format, read_corpus, write_corpus
from srl_plugins.corpus.formats.separate_files import read_layers
from tests.data import FIXTURES, fixture, frame, propositions, sentence

DEPENDENCY = {
    "dependency/dev.conll09": "conll2009",
    "dependency/dev.up.conllu": "universal_propositions",
    "dependency/dev.up-flagged.conllu": "universal_propositions_flagged",
}
SPANS = {
    "span/dev.conll05": "conll2005",
    "span/dev.upc.conll05": "conll2005_7",
    "span/dev.full.conll05": "conll2005_7",
    "span/dev.words-props": "words_props",
    "span/dev.gold_conll": "conll2012",
    "span/dev.propbank.gold_conll": "propbank_conll",
    "span/dev.jsonlines": "jsonlines",
}
ALL = {
    **DEPENDENCY,
    **SPANS,
    "dependency/czech-like.conll09": "conll2009",
    "span/dev.props": "props",
    "chinese/train.columns": "conll2005_4",
    "treebanks/ud-train.conllu": "conllu",
    "treebanks/sd-train.conllx": "conllu",
}


def edited(tmp_path, name, old, new):
    text = (FIXTURES / name).read_text()
    assert old in text
    path = tmp_path / "edited"
    path.write_text(text.replace(old, new, 1))
    return path


@pytest.mark.parametrize("name", ALL)
def test_the_format_is_found_from_the_content(name, tmp_path):
    (tmp_path / "unnamed").write_bytes((FIXTURES / name).read_bytes())
    assert detect_format(tmp_path / "unnamed") == ALL[name]


@pytest.mark.parametrize("name", DEPENDENCY)
def test_dependency_formats_read_alike(name):
    sentences = [s for s in fixture(name) if s.labelled]
    assert sentences == fixture("dependency/dev.conll09")
    assert sentences[0].words == ("Tom", "fixed", "the", "gate", ".")
    assert sentences[0].frames == (frame(1, (0, "ARG0"), (3, "ARG1"), roleset="fix.02"),)
    assert sentences[0].tree == Tree((2, 0, 4, 2, 2), ("nsubj", "root", "det", "obj", "punct"))


@pytest.mark.parametrize("name", SPANS)
def test_span_formats_read_alike(name):
    sentences = fixture(name)
    assert propositions(sentences) == propositions(fixture("span/dev.conll05"))
    assert sentences[0].frames[0].arguments == frame(1, (0, "ARG0"), (2, 4, "ARG1")).arguments


def test_props_take_their_words_from_the_file_beside_them(tmp_path):
    expected = propositions(fixture("span/dev.conll05"))
    assert propositions(read_layers(FIXTURES / "span/dev.props")) == expected
    alone = tmp_path / "dev.props"
    alone.write_bytes((FIXTURES / "span/dev.props").read_bytes())
    with pytest.raises(CorpusError, match="props without words"):
        read_layers(alone)
    with pytest.raises(CorpusError, match="line 1: the sentence has 4 words"):
        read_layers(alone, edited(tmp_path, "span/dev.words", "Tom\n", ""))


@pytest.mark.parametrize("name", ALL)
def test_a_written_file_reads_the_same(name, tmp_path):
    write_corpus(tmp_path / "copy.gz", fixture(name), ALL[name])
    assert list(read_corpus(tmp_path / "copy.gz")) == fixture(name)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(), id="windows"),
        pytest.param(lambda text: text.replace("\n", "\r").encode(), id="carriage returns"),
        pytest.param(lambda text: text.replace("\n", "  \n").encode(), id="trailing spaces"),
        pytest.param(lambda text: ("\n" + text.replace("\n\n", "\n\n\n")).encode(), id="gaps"),
        pytest.param(lambda text: text.rstrip().encode(), id="no final line end"),
        pytest.param(lambda text: gzip.compress(text.encode()), id="gzip"),
    ],
)
def test_files_as_people_save_them(name, save, tmp_path):
    path = tmp_path / "můj korpus [1]"
    path.write_bytes(save((FIXTURES / name).read_text()))
    assert list(read_corpus(path)) == fixture(name)


def test_a_folder_or_glob_is_read_in_name_order(tmp_path):
    sentences = fixture("dependency/dev.conll09")
    write_corpus(tmp_path / "b.conllu", sentences[2:], "universal_propositions")
    write_corpus(tmp_path / "a.conll09.gz", sentences[:2], "conll2009")
    assert list(read_corpus(tmp_path)) == list(read_corpus(tmp_path / "*.conll*")) == sentences


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("dependency/dev.conll09", "\t_\t_\tA1\n", "\t_\tA1\n", "line 4: the row has 14 columns"),
        ("dependency/dev.conll09", "\t_\t_\t_\n", "\t_\t_\n", "line 3: the row has 14 columns"),
        ("dependency/dev.conll09", "\t4\t4\tdet", "\t9\t4\tdet", "line 3: the head '9'"),
        ("dependency/dev.conll09", "\n\n", "\n", "line 6: the ID is '1' .* blank line"),
        ("span/dev.conll05", "- - *)\n. .", "- - *\n. .", r"line 3: the bracket '\(A1.' .* never"),
        ("span/dev.conll05", "(A1*\n", "*\n", "line 4: .* closes no open bracket"),
        ("span/dev.jsonlines", "]]]", "]]", "line 1: not JSON"),
    ],
)
def test_a_bad_row_names_its_file_line_and_cause(name, old, new, message, tmp_path):
    with pytest.raises(CorpusError, match=f"edited, {message}"):
        list(read_corpus(edited(tmp_path, name, old, new)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"Plain prose is no corpus.\n", "none of the known formats"),
        ("caf\xe9 -\n".encode("latin-1"), "line 1: not utf-8 text.*'encoding'"),
        (gzip.compress(b"word -\n", mtime=0)[:-6], "cannot be read"),
    ],
)
def test_an_unreadable_file_is_refused(content, message, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(CorpusError, match=message):
        list(read_corpus(tmp_path / "file"))


def test_conll2009_rows_have_a_column_for_each_predicate(tmp_path):
    one, none, two = (fixture("dependency/dev.conll09")[index] for index in (0, 2, 3))
    write_corpus(tmp_path / "out", [one, none, two], "conll2009")
    blocks = (tmp_path / "out").read_text().strip().split("\n\n")
    assert [{len(row.split("\t")) for row in b.split("\n")} for b in blocks] == [{15}, {14}, {16}]


def test_czech_conventions():
    _, reflexive, teacher, *_ = fixture("dependency/czech-like.conll09")
    assert reflexive.frames[1] == frame(2, (0, "ACT"), (0, "PAT"), roleset="v-w2f1")
    assert teacher.frames[0] == frame(0, (0, "ACT"), roleset="učitel")
    assert teacher.tree.heads.count(0) == 4


@pytest.mark.parametrize("columns", [13, 14])
def test_a_blind_file_gives_predicates_alone(columns, tmp_path):
    lines = (FIXTURES / "dependency/dev.conll09").read_text().splitlines()
    rows = ([*line.split("\t")[:13], "_"][:columns] if line else [] for line in lines)
    (tmp_path / "blind").write_text("\n".join(map("\t".join, rows)))
    said = list(read_corpus(tmp_path / "blind"))[3]
    assert (said.frames, said.labelled) == ((frame(1), frame(4)), False)


def test_a_line_that_starts_with_a_hash_is_a_word_in_conll2005():
    assert fixture("span/train.conll05")[14].words[-3:] == ("#", "4", ".")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    wide = replace(sentence(3), frames=(frame(0, (1, 3, "ARG1")),))
    with pytest.raises(CorpusError, match="several words"):
        write_corpus(tmp_path / "out", [wide], "conll2009")
    assert (tmp_path / "out").read_text() == "old"


def test_a_file_beside_its_gzipped_copy_is_read_once(tmp_path):
    sentences = fixture("dependency/dev.conll09")
    write_corpus(tmp_path / "dev.txt.gz", sentences, "conll2009")
    assert list(read_corpus(tmp_path / "dev.txt")) == sentences
    write_corpus(tmp_path / "dev.txt", sentences, "conll2009")
    assert list(read_corpus(tmp_path)) == list(read_corpus(tmp_path / "**/dev.txt")) == sentences


@pytest.mark.parametrize("name", ["dependency/dev.conll09", "span/dev.conll05"])
@pytest.mark.parametrize(("own", "other"), [("A0", "ARG0"), ("ARG0", "A0")])
def test_a_file_keeps_its_spelling_even_where_a_sentence_had_no_roles(name, own, other, tmp_path):
    text = re.sub(r"\bA([0-9M])", own[:-1] + r"\1", (FIXTURES / name).read_text())
    (tmp_path / "in").write_text(text)
    predicted = [replace(s, frames=(frame(0, (1, "ARG0")),)) for s in read_corpus(tmp_path / "in")]
    write_corpus(tmp_path / "out", predicted, ALL[name])
    written = (tmp_path / "out").read_text()
    assert (written.count(own), written.count(other)) == (5, 0)
