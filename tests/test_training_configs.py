"""The shipped configs, with fixtures and tiny embeddings in place of the real files."""

import math
import shutil

import pytest
from allennlp.common import Params
from allennlp.models import Model

from srl_plugins.corpus import write_corpus
from srl_plugins.training.archive_config import archive_parts
from tests.data import FIXTURES, ROOT, ancora_release, fixture
from tests.embeddings import vector_lines
from tests.runs import allennlp, config_of, run_metrics, train

CONFIGS = ROOT / "training_config"
LANGUAGES = ["English", "German", "Spanish", "Catalan", "Chinese", "Czech"]
COPIES = {
    # The release's documents are all the same, and no treebank may have held-out text.
    **{f"ancora/es_ancora-{split}.conll05": "span/dev.conll05" for split in ("dev", "test")},
    "ewt/en_ewt-up-train.conllu": "dependency/dev.up.conllu",
    "ewt/en_ewt-up-dev.conllu": "dependency/dev.up.conllu",
    "ewt/en_ewt-train.conll05": "span/train.conll05",
    "ewt/en_ewt-dev.conll05": "span/dev.conll05",
    "ewt/en_ewt-test.conll05": "span/dev.conll05",
    "ewt/en_ewt-ud-train.conllu": "dependency/train.conll09",
    "ewt/en_ewt-ud-dev.conllu": "dependency/dev.conll09",
    "ewt/en_ewt-ud-test.conllu": "dependency/dev.conll09",
    "ewt/en_gum-sd-train.conllu": "treebanks/sd-train.conllx",
    "ewt/en_gum-sd-dev.conllu": "treebanks/sd-dev.conllx",
    **{
        f"conll2012/{split}/a.gold_conll": "span/dev.gold_conll"
        for split in ("train", "development", "test")
    },
    "conll2005/train-set": "span/train.conll05",
    **{f"conll2005/{name}": "span/dev.conll05" for name in ("dev-set", "test-wsj", "test-brown")},
    **{
        f"trees/{name}/{split}.conllx": f"treebanks/sd-{split}.conllx"
        for name in ("ptb", "ud", "pctb", "cdt", "a", "b")
        for split in ("train", "dev")
    },
}


@pytest.fixture(scope="module")
def environment(tmp_path_factory, tiny_bert, tiny_elmo):
    folder = tmp_path_factory.mktemp("corpora")
    allennlp("srl-prepare", "ancora", folder / "ancora", "--from", ancora_release(folder))
    for name, source in COPIES.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        shutil.copyfile(FIXTURES / source, folder / name)
    for language in LANGUAGES:
        sentences = fixture(f"dependency/{'czech-like' if language == 'Czech' else 'dev'}.conll09")
        for split in "train", "development":
            write_corpus(folder / f"CoNLL2009-ST-{language}-{split}.txt", sentences, "conll2009")
    for dim in 100, 300:
        words = ["the", "owls", "mice", "工人", "dům"]
        (folder / f"{dim}.vec").write_text(vector_lines(words, dim), encoding="utf-8")
    for source, name in zip(tiny_elmo, ["elmo_options.json", "elmo_weights.hdf5"], strict=True):
        shutil.copyfile(source, folder / name)
    variables = {
        "ANCORA": folder / "ancora",
        "CONLL2009": folder,
        "CONLL2005": folder / "conll2005",
        "CONLL2012": folder / "conll2012",
        "CPB": FIXTURES / "chinese/cpb1.0.txt",
        "CTB": FIXTURES / "chinese/bracketed",
        "TRAIN": FIXTURES / "span/train.conll05",
        "DEV": FIXTURES / "span/dev.conll05",
        "VECTORS": folder / "300.vec",
        "ELMO": folder / "elmo",
        "ENCODER": tiny_bert,
        "TREEBANKS": folder / "trees",
        **dict.fromkeys(["EWT", "EWT_SPAN"], folder / "ewt"),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(f"SRL_{name}", str(value))
        yield folder


@pytest.mark.parametrize(
    "name", sorted(str(path.relative_to(CONFIGS)) for path in CONFIGS.rglob("*.jsonnet"))
)
def test_every_config_evaluates(name, environment):
    values = config_of(CONFIGS / name)
    for config in values.get("systems", {name: values}).values():
        model = (config | archive_parts(config))["model"]
        assert issubclass(Model.by_name(model["type"]), Model)
        assert config["datasets_for_vocab_creation"] == ["train"]


@pytest.mark.parametrize(
    "name",
    [
        "ancora/mixture",
        "ancora/imp_hdp",
        "conll2009/english/transformer_elmo",
        "conll2009/english/multitask_bert",
        "conll2009/english/lisa",
        "conll2009/english/path_lstm",
        "conll2009/english/pruning",
        "conll2009/english/mixture_glove",
        "conll2009/czech/mixture",
        "conll2005/span_baseline_end_to_end",
        "conll2005/exp_hdp_ptb",
        "conll2005/imp_hdp",
        "conll2005/hybrid_hdp_as_printed",
        "conll2009/english/mixture_as_printed",
        "conll2012/span_baseline",
        "multilingual/from_english",
        "cpb/hybrid_hdp_roberta_end_to_end",
        "ewt/exp_hdp_gold_trees",
        "ewt/parser_ud",
        "ewt/mixture_fast",
        "ewt/span_fast",
        "ewt/span_large",
        "ewt/dependency_short",
        "custom/span",
    ],
)
def test_a_training_step(name, environment, tmp_path, monkeypatch):
    if name.endswith("_glove"):
        monkeypatch.setenv("SRL_VECTORS", str(environment / "100.vec"))
    config = config_of(CONFIGS / f"{name}.jsonnet")
    for run in config, *config.get("parsers", {}).values():
        run["trainer"]["max_steps"] = 1
    for parser in config.get("parsers", {}).values():
        parser["model"]["encoder"]["hidden_dim"] = 8
    assert 0 < run_metrics(train(config, tmp_path / "run"))["training_loss"] < math.inf


def test_a_training_step_with_the_reader_that_no_config_names(tmp_path):
    path = FIXTURES / "span/dev.jsonlines"
    options = {"dataset_reader.type": "srl_jsonlines", "train_data_path": path}
    archive = train("span_baseline", tmp_path / "run", options | {"trainer.max_steps": 1})
    assert 0 < run_metrics(archive)["training_loss"] < math.inf


def test_the_open_corpus_is_fetched_unless_a_folder_is_named(monkeypatch):
    monkeypatch.delenv("SRL_EWT", raising=False)
    address = Params.from_file(CONFIGS / "ewt/mixture_fast.jsonnet")["train_data_path"]
    assert address.startswith("https://")
    assert address.endswith("/UP_English-EWT/en_ewt-up-train.conllu")


def test_a_licensed_corpus_needs_its_variable(monkeypatch):
    monkeypatch.delenv("SRL_CONLL2009", raising=False)
    with pytest.raises(Exception, match="Set the environment variable SRL_CONLL2009"):
        config_of(CONFIGS / "conll2009/english/mixture.jsonnet")
