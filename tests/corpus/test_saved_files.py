"""Corpora as editors and spreadsheets leave them."""

import csv
import re

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import Sentence, read_corpus, write_corpus
from srl_plugins.corpus.formats.detection import is_corpus
from srl_plugins.corpus.roles import long_role
from srl_plugins.dataset_readers.span import Conll2005Reader
from srl_plugins.reports.rendering import Table
from tests.data import FIXTURES, fixture, frame


def test_backups_are_not_read(tmp_path):
    for name in "a.conll05", "a.conll05~", "#a.conll05#", "a.conll05.bak", "~$a.conll05":
        (tmp_path / name).write_bytes((FIXTURES / "span/dev.conll05").read_bytes())
    for location in tmp_path, tmp_path / "*", tmp_path / "*.bak", tmp_path / "a.conll05~":
        assert list(read_corpus(location)) == fixture("span/dev.conll05")


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("format_name", ["conll2009", "conll2005"])
def test_a_spreadsheets_quotes_are_no_part_of_the_words(format_name, quoting, tmp_path):
    words = ('"', "Go", '"', ",", '5"')
    before = [Sentence(words, (frame(1, (4, "ARG1"), roleset="go.02"),), labelled=True)]
    write_corpus(tmp_path / "a", before, format_name)
    assert list(read_corpus(tmp_path / "a")) == before
    rows = [line.split("\t") if line else [] for line in (tmp_path / "a").read_text().splitlines()]
    with (tmp_path / "a").open("w", newline="") as file:
        csv.writer(file, delimiter="\t", quoting=quoting).writerows(rows)
    assert list(read_corpus(tmp_path / "a")) == before


@pytest.mark.parametrize("name", ["span/train.conll05", "dependency/train.conll09"])
def test_roles_in_lower_case(name, tmp_path):
    roles = r"(?<=[(\t])([CR]-)?(A\d|AM-\w+|V(?=\*))"
    (tmp_path / "a").write_text(
        re.sub(roles, lambda m: m[0].lower(), (FIXTURES / name).read_text())
    )
    assert list(read_corpus(tmp_path / "a")) == fixture(name)


def test_other_inventories_keep_their_case():
    roles = ["arg0-agt", "argM-tmp", "PBArg_1", "Arg1", "ArgM-LOC"]
    assert list(map(long_role, roles)) == [*roles[:3], "ARG1", "ARGM-LOC"]


@pytest.mark.parametrize(
    "text", ["Wait -\n", "-\nOwls hunt.\n", "Owls * hunt\nmice -\nat\nnight\n"]
)
def test_prose_with_a_dash_is_no_corpus(text, tmp_path):
    (tmp_path / "a").write_text(text)
    assert not is_corpus(tmp_path / "a")
    assert all(map(is_corpus, (FIXTURES / "span").glob("*.*conll*")))


def test_a_corpus_with_an_endless_sentence_is_refused(tmp_path):
    (tmp_path / "a").write_text("Go go (V*)\n" + "on - *\n" * 1000)
    with pytest.raises(ConfigurationError, match=r"line 1: the sentence has 1,001 words"):
        list(Conll2005Reader().read(tmp_path / "a"))


def test_a_role_cannot_command_the_terminal():
    assert "\x1b" not in Table("t", ["role"], [["\x1b[2J"]]).render()
