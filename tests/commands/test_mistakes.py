"""A user's mistake ends the command with a message, and leaves an existing output whole."""

import shlex
import shutil
import sys
from unittest import mock

import pytest
from allennlp.__main__ import run

from tests.data import FIXTURES, ROOT
from tests.runs import allennlp, kept_logging, train

PREDICT = "predict span.tar.gz fixtures/sentences.jsonl --output-file out"
TRAIN = "train fixtures/configs/span_baseline.jsonnet -s run -o"
MISTAKES = {
    f"""{TRAIN} '{{train_data_path: "nowhere"}}'""": "nowhere: no such file",
    f"""{TRAIN} '{{train_data_path: "data/en_ewt-train.conll05"}}'""": "srl-prepare ewt",
    f"""{TRAIN} '{{validation_data_path: "empty"}}'""": "empty: the file is empty",
    f"""{TRAIN} '{{train_data_path: "fixtures/dependency/dev.conll09"}}'""": "no span roles",
    f"""{TRAIN} '{{"trainer.cuda_device": 99}}'""": "GPU",
    f"""{TRAIN} '{{"model.encoder.type": "srl_bilsmt"}}'""": "srl_bilsmt",
    f"""{TRAIN} '{{"model.hidden": 3}}'""": "hidden",
    f"""{TRAIN} '{{"model.encoder.hidden": 3}}'""": "hidden",
    f"""{TRAIN} '{{"modle.encoder.hidden_dim": 3}}'""": "modle",
    f"""{TRAIN} '{{"dataset_reader.encoding": "utf-9"}}'""": "utf-9",
    f"{TRAIN} '{{broken'": "not jsonnet",
    "train training_config/conll2009/english/mixture.jsonnet -s run": "variable SRL_CONLL2009",
    "train training_config/custom/span.jsonnet -s run": "Cannot load the encoder 'no/such'",
    "train nowhere.jsonnet -s run": "nowhere.jsonnet",
    "evaluate span.tar.gz fixtures/dependency/dev.conll09 --output-file out": "no span roles",
    "evaluate span.tar.gz nowhere --predictions-output-file out": "nowhere",
    "evaluate span.tar.gz fixtures/span/dev.conll05 --cuda-device 99 --output-file out": "GPU",
    "evaluate span.tar.gz fixtures/span/dev.conll05 --output-file no/where": "no such folder",
    "evaluate span.tar.gz out --output-file out": "is an input",
    "evaluate out fixtures/span/dev.conll05": "no model archive",
    f"{PREDICT} --cuda-device 99": "GPU",
    f"{PREDICT} --batch-size 0": "1 or more",
    f"{PREDICT} --use-dataset-reader": "sentences.jsonl",
    f"{PREDICT} --predictor-args '{{verbs'": "not JSON",
    f"""{PREDICT} --predictor-args '{{"verb_only": true}}'""": "verb_only",
    f"""{PREDICT} --predictor-args '{{"verbs_only": true}}'""": "needs a model with a 'tagger'",
    "predict span.tar.gz fixtures --output-file out": "fixtures",
    "predict span.tar.gz fixtures/sentences.jsonl --resume": "needs the --output-file",
    "predict span.tar.gz fixtures/sentences.jsonl --output-file span.tar.gz": "is the archive",
    "predict srl://fr fixtures/sentences.jsonl --output-file out": "no ready model srl://fr",
    "srl-bulk span.tar.gz fixtures/sentences.jsonl frames": "needs Ray",
    "srl-compact empty out": "no model archive",
    "srl-convert empty out --to props": "is empty",
    "srl-score fixtures/span/dev.conll05 fixtures/span/train.conll05": "Sentence 1 differs",
    "srl-view nowhere --output-file out": "no such file",
    "srl-view out --output-file out": "is an input",
    "srl-view": "Give a file",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in "fixtures", "training_config":
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copy(FIXTURES / "archives/span_baseline.tar.gz", tmp_path / "span.tar.gz")
    shutil.copy(FIXTURES / "span/dev.conll05", tmp_path / "out")
    (tmp_path / "empty").touch()
    monkeypatch.chdir(tmp_path)
    for name, value in {"ENCODER": "no/such", "TRAIN": "out", "DEV": "out"}.items():
        monkeypatch.setenv(f"SRL_{name}", value)
    monkeypatch.setitem(sys.modules, "ray", None)
    return tmp_path


@pytest.mark.parametrize("command", MISTAKES)
def test_a_mistake_gets_a_message(command, folder):
    arguments = mock.patch.object(sys, "argv", ["allennlp", *shlex.split(command)])
    with arguments, kept_logging(), mock.patch("signal.signal"), pytest.raises(SystemExit) as ended:
        run()
    assert ended.value.code.startswith("allennlp: error: ")
    assert MISTAKES[command] in ended.value.code
    assert (folder / "out").read_bytes() == (FIXTURES / "span/dev.conll05").read_bytes()


def test_paths_with_spaces_and_other_letters(tmp_path):
    kit = tmp_path / "můj 项目 (1)"
    allennlp("srl-init", kit)
    config, dev = kit / "fixtures/configs/span_baseline.jsonnet", kit / "fixtures/span/dev.conll05"
    archive = train(config, kit / "běh 1", {"trainer.num_epochs": 1})
    outputs = [kit / f"výstup {name}" for name in ("a", "b", "c")]
    allennlp("evaluate", archive, dev, "--predictions-output-file", outputs[0])
    allennlp("predict", archive, kit / "fixtures/sentences.jsonl", "--output-file", outputs[1])
    allennlp("srl-view", outputs[0], "--gold", dev, "--output-file", outputs[2])
    assert all("." in output.read_text(encoding="utf-8") for output in outputs)
