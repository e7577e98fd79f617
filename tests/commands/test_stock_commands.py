"""What `predict`, `evaluate` and `train` add to AllenNLP's own, and what they print."""

import gzip
import io
import json
import os
import shutil
import sys
from contextlib import suppress
from unittest import mock

import pytest
import torch
from allennlp.commands import parse_args
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from srl_plugins.corpus.files import COMPRESSED_SUFFIXES, open_file
from srl_plugins.corpus.jobs import locked
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.training import SrlTrainer
from tests.data import FIXTURES
from tests.runs import allennlp, allennlp_process, config_path, corpus_of, evaluate, train
from tests.stand_in import stand_in

LINE = '{"tokens": ["Owls", "hunt", "mice", "."]}\n'


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_default_device(command, monkeypatch, caplog):
    monkeypatch.setattr(sys, "argv", ["allennlp", command, "archive", "input"])
    with stand_in():
        assert parse_args()[1].cuda_device == 0
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", mock.Mock(side_effect=RuntimeError("driver is too old")))
    assert parse_args()[1].cuda_device == -1
    assert caplog.text.count("driver is too old") == 1
    sys.argv += ["--cuda-device", "1"]
    assert parse_args()[1].cuda_device == 1 and torch.ones.call_count == 1


def test_predict_encoding(archive_of, tmp_path, monkeypatch):
    line = '{"tokens": ["Čech"]}'.encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(line), "latin-1"))
    allennlp("predict", archive_of("mixture"), "-", "--output-file", tmp_path / "out", "--silent")
    assert json.loads((tmp_path / "out").read_text())["words"] == ["Čech"]


@pytest.mark.parametrize("input_name", ["file", "missing"])
def test_predict_keeps_files(input_name, archive_of, tmp_path):
    (tmp_path / "file").write_text(LINE)
    with pytest.raises((ConfigurationError, FileNotFoundError)):
        output = "--output-file", tmp_path / "file"
        allennlp("predict", archive_of("mixture"), tmp_path / input_name, *output)
    assert (tmp_path / "file").read_text() == LINE


def test_predict_resume(archive_of, tmp_path):
    def predict(method, *flags):
        options = "--output-file", tmp_path / "out", "--silent", *flags
        allennlp("predict", archive_of(method), tmp_path / "in", *options)
        return (tmp_path / "out").read_text()

    (tmp_path / "in").write_text(LINE)
    first = predict("mixture")
    (tmp_path / "in").write_text(LINE * 2)
    with pytest.raises(ConfigurationError, match="begun with another model"):
        predict("transformer", "--resume")
    assert predict("mixture", "--resume") == first * 2
    assert {path.name for path in tmp_path.iterdir()} == {"in", "out"}

    def stop(_):
        raise KeyboardInterrupt

    with mock.patch("srl_plugins.commands.predict.has_failed", stop), suppress(KeyboardInterrupt):
        predict("mixture")
    with pytest.raises(ConfigurationError, match="begun with other model files"):
        predict("transformer", "--resume")
    with pytest.raises(ConfigurationError, match="begun with other options"):
        predict("mixture", "--resume", "--predictor-args", '{"role_spelling": "corpus"}')
    with locked(tmp_path / "out"), pytest.raises(ConfigurationError, match="Another job"):
        predict("mixture", "--resume")
    assert (tmp_path / "out").read_text().count("\n") == 1
    assert predict("mixture", "--resume").count("\n") == 2


def test_predict_reads_every_compression(archive_of, tmp_path):
    for suffix in COMPRESSED_SUFFIXES:
        with open_file(source := tmp_path / f"in{suffix}", "wb") as file:
            file.write(LINE.encode())
        allennlp("predict", archive_of("mixture"), source, "--output-file", tmp_path / "out")
        assert "hunt.01" in (tmp_path / "out").read_text()


def test_utf8_output():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    corpus = FIXTURES / "chinese/train.columns"
    result = allennlp_process("srl-view", corpus, env=ascii_only, encoding="utf-8")
    assert "[ARG0: 老师]" in result.stdout, result.stderr


def test_predict_writes_each_batch_before_it_reads_on(archive_of, tmp_path, monkeypatch):
    def lines(_):
        yield from [LINE] * 2
        assert len((tmp_path / "out").read_text().splitlines()) == 2
        yield LINE

    monkeypatch.setattr(Pipeline, "batch_size", 2)
    monkeypatch.setattr("srl_plugins.commands.predict.text_lines", lines)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    allennlp("predict", archive_of("mixture"), "-", "--output-file", tmp_path / "out", "--silent")
    assert len((tmp_path / "out").read_text().splitlines()) == 3


def test_commands_are_quiet(tmp_path):
    trained = allennlp_process(
        "train", config_path("span_baseline"), "-s", tmp_path, "-o", '{"trainer.num_epochs": 2}'
    )
    assert len((trained.stdout + trained.stderr).splitlines()) < 20
    assert "beam_recall" in trained.stdout
    options = "--output-file", tmp_path / "out", "--silent"
    predicted = allennlp_process("predict", "srl://en", FIXTURES / "sentences.jsonl", *options)
    assert (predicted.returncode, predicted.stdout + predicted.stderr) == (0, "")


def test_predict_counts_errors_and_fails_only_if_all_are(archive_of, tmp_path, capsys):
    command = "predict", archive_of("mixture"), tmp_path / "in", "--output-file", tmp_path / "o.gz"
    (tmp_path / "in").write_text("7\n" + LINE)
    allennlp(*command)
    assert "1 of 2 inputs" in capsys.readouterr().err
    assert len(gzip.decompress((tmp_path / "o.gz").read_bytes()).splitlines()) == 2
    (tmp_path / "in").write_text("7\n8\n")
    with pytest.raises(ConfigurationError, match="2 of 2 inputs"):
        allennlp(*command)


def test_evaluate_takes_commas_in_paths_and_between_them(archive_of, tmp_path, capsys):
    archive, corpus = archive_of("mixture"), corpus_of("mixture", "train")
    las = evaluate(archive, corpus)["las"]
    capsys.readouterr()
    own = shutil.copy(corpus, tmp_path / "a,b.conll09")
    outputs = "--output-file", tmp_path / "c,d", "--predictions-output-file", tmp_path / "e,f.gz"
    allennlp("evaluate", archive, own, *outputs)
    assert json.loads((tmp_path / "c,d").read_text())["las"] == las > 0
    assert b"hunt.01" in gzip.decompress((tmp_path / "e,f.gz").read_bytes())
    assert ["las", f"{las:.4f}"] in map(str.split, capsys.readouterr().out.splitlines())
    both = f"{corpus},{corpus_of('mixture', 'dev')}"
    allennlp("evaluate", archive, both, "--output-file", f"{tmp_path}/1,{tmp_path}/2")
    assert (tmp_path / "1").read_text() != (tmp_path / "2").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "evaluate model data/a.props --output-file model",
        "evaluate model data/a.props --output-file data/a.words",
        'evaluate model {"props":"data/a.props"} --predictions-output-file data/a.props',
        'evaluate model data/a.props -o {"dataset_reader.outside_predicates":"b"} --output-file b',
        'srl-convert {"path":"b","encoding":"utf-8"} b --to props',
        'srl-view {"props":"data/a.props","words":"data/a.words"} --output-file data/a.words',
        "predict model data --use-dataset-reader --output-file data/a.props",
        "predict model data/*.props --use-dataset-reader --output-file data/a.props",
        "predict model data/a.props,b --use-dataset-reader --output-file b",
        "srl-score b.svg b --plot b.svg",
        'train config -s data -f -o {train_data_path:"data/a.props"}',
    ],
)
def test_no_command_changes_a_file_that_it_reads(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    copies = {"model": "archives/span_baseline.tar.gz", "b": "span/dev.conll05"}
    copies |= {
        "b.svg": copies["b"],
        "data/a.props": "span/dev.props",
        "data/a.words": "span/dev.words",
    }
    for name, source in copies.items():
        shutil.copy(FIXTURES / source, name)
    (tmp_path / "config").write_text("{}")
    with pytest.raises(ConfigurationError, match=r"(an|the) (input|archive)"):
        allennlp(*command.split())
    assert all(
        (tmp_path / n).read_bytes() == (FIXTURES / s).read_bytes() for n, s in copies.items()
    )


def test_an_interrupted_run_says_so_until_it_is_finished(tmp_path, caplog):
    one_epoch = SrlTrainer._train_epoch

    def interrupted(trainer, epoch):
        if epoch:
            raise KeyboardInterrupt
        return one_epoch(trainer, epoch)

    options = {"trainer.num_epochs": 2}
    with (
        mock.patch.object(SrlTrainer, "_train_epoch", interrupted),
        pytest.raises(KeyboardInterrupt),
    ):
        train("transformer", tmp_path, options)
    load_archive(tmp_path / "model.tar.gz")
    assert "training was interrupted" in caplog.text
    assert (tmp_path / "UNFINISHED.txt").exists()
    caplog.clear()
    load_archive(train("transformer", tmp_path, options, "--recover"))
    assert "interrupted" not in caplog.text
    assert not (tmp_path / "UNFINISHED.txt").exists()
