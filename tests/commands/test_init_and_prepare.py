import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import read_corpus
from tests.data import shared
from tests.runs import allennlp, train


def test_init_gives_a_working_kit_and_keeps_edits(tmp_path, capsys):
    allennlp("srl-init", tmp_path / "my kit")
    edited = tmp_path / "my kit/training_config/ewt/mixture.jsonnet"
    edited.write_text("mine")
    allennlp("srl-init", tmp_path / "my kit")
    assert edited.read_text() == "mine"
    assert f"Kept {edited}" in capsys.readouterr().out
    config = tmp_path / "my kit/fixtures/configs/mixture.jsonnet"
    assert train(config, tmp_path / "run", {"trainer.num_epochs": 1}).exists()


def test_prepare_builds_the_span_corpus_and_its_treebanks(tmp_path):
    sources = [
        "srl-span/propbank-release-ewt-skeletons.tar.gz",
        "treebank-ud-ewt",
        "treebank-sd-gum/gum-stanford-sources.tar.gz",
    ]
    allennlp("srl-prepare", "ewt", tmp_path, *(f"--from={shared(f'data/en/{s}')}" for s in sources))
    for name in (
        "srl-span/en_ewt-train.conll05",
        "srl-span/en_ewt-dev.conll05",
        "srl-span/en_ewt-test.conll05",
        "treebank-ud-ewt/en_ewt-ud-dev.conllu",
        "treebank-sd-gum/en_gum-sd-train.conllu",
        "treebank-sd-gum/en_gum-sd-test.conllu",
    ):
        built = read_corpus(tmp_path / name.split("/")[1])
        assert list(built) == list(read_corpus(shared(f"data/en/{name}.gz")))


def test_prepare_names_a_missing_source(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(ConfigurationError, match=r"lack 86 of the sources.*en_ewt-ud-train"):
        allennlp("srl-prepare", "ewt", tmp_path / "out", "--from", tmp_path)
