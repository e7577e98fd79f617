"""`allennlp srl-trim`."""

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from transformers import AutoModel, AutoTokenizer

from tests.data import FIXTURES
from tests.embeddings import write_multilingual
from tests.runs import allennlp

CORPUS = FIXTURES / "ancora/owls.tbf.xml"


def trim(encoder, folder, *options):
    allennlp("srl-trim", encoder, CORPUS, folder, "--language", "es", *options)
    return folder


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return write_multilingual(tmp_path_factory.mktemp("whole"))


@pytest.fixture(scope="module")
def trimmed(whole, tmp_path_factory):
    return trim(whole, tmp_path_factory.mktemp("trimmed"), "--pieces", 0)


def test_the_corpus_and_the_mask_get_the_vectors_that_they_had(whole, trimmed):
    def states(folder):
        pieces = AutoTokenizer.from_pretrained(folder)("Vidal <mask> el censo", return_tensors="pt")
        return AutoModel.from_pretrained(folder)(**pieces).last_hidden_state

    torch.testing.assert_close(states(trimmed), states(whole))


def test_unseen_names_and_letters_are_spelt_out(whole, trimmed):
    before, after = map(AutoTokenizer.from_pretrained, (whole, trimmed))
    dropped = before.get_vocab().keys() - after.get_vocab().keys()
    assert dropped == {"▁casa", "ción", "▁Straße", "▁中文", "中", "文"}
    assert after.tokenize("casa Wałęsa Ж") == [*"▁casa▁Wałęsa▁Ж"]
    assert after.unk_token_id not in after.encode("casa Michał Ж")
    assert after.unk_token_id in after.encode("中文")


def test_the_word_list_adds_its_commonest_pieces(whole, trimmed, tmp_path):
    least = AutoTokenizer.from_pretrained(trimmed).get_vocab()
    more = AutoTokenizer.from_pretrained(trim(whole, tmp_path, "--pieces", len(least) + 1))
    assert more.get_vocab().keys() - least.keys() == {"ción"}


def test_a_folder_in_use_is_refused(whole, tmp_path):
    (tmp_path / "notes").write_text("mine")
    for taken in tmp_path, tmp_path / "notes":
        with pytest.raises(ConfigurationError, match="is in use"):
            trim(whole, taken)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_another_kind_of_vocabulary_is_refused(tiny_bert, tmp_path):
    with pytest.raises(ConfigurationError, match=r"Only a unigram.* is WordPiece"):
        trim(tiny_bert, tmp_path)
