import json
import os
import shutil

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from srl_plugins.archive import stored_files
from tests.data import FIXTURES
from tests.runs import allennlp_process, train, write_config


def test_it_predicts_the_same_offline_with_every_source_gone(tiny_bert, tmp_path):
    sources = tmp_path / "sources"
    encoder = shutil.copytree(tiny_bert, sources / "encoder")
    corpus = shutil.copy(FIXTURES / "dependency/train.conll09", sources)
    embedding = f"srl.embeddings.encoder({json.dumps(str(encoder))})"
    config = write_config(
        sources / "c.jsonnet", f"tiny.dependency(srl.methods.mixture, {embedding})"
    )
    options = {"train_data_path": corpus, "validation_data_path": corpus, "trainer.num_epochs": 12}
    archive = shutil.copy(train(config, sources / "run", options), tmp_path)
    lines = (FIXTURES / "sentences.jsonl").read_text()
    expected = Predictor.from_path(archive).predict_batch_json(map(json.loads, lines.splitlines()))
    assert expected[1]["verbs"][0]["arguments"]
    shutil.rmtree(sources)

    empty = {name: str(tmp_path / "empty") for name in ("HF_HOME", "ALLENNLP_CACHE_ROOT")}
    result = allennlp_process(
        *("predict", archive, "-", "--output-file", "out", "--silent", "--cuda-device", -1),
        input=lines,
        cwd=tmp_path,
        env=os.environ | empty | {"HF_HUB_OFFLINE": "1"},
    )
    assert result.returncode == 0, result.stderr
    assert list(map(json.loads, (tmp_path / "out").read_text().splitlines())) == expected


def test_missing_weights_are_named(unpacked):
    weights = torch.load(unpacked / "weights.th", weights_only=True)
    del weights["role_classifier.weight"]
    torch.save(weights, unpacked / "weights.th")
    with pytest.raises(ConfigurationError, match=r"role_classifier\.weight"):
        load_archive(unpacked)


def test_weights_that_need_unpickling_are_refused(unpacked):
    torch.save({"role_classifier.weight": unpacked}, unpacked / "weights.th")
    with pytest.raises(ConfigurationError, match="Weights only load failed"):
        load_archive(unpacked)


def test_a_newer_format_is_refused(unpacked):
    (unpacked / "assets/srl_plugins/format.json").write_text('{"format_version": 99}')
    with pytest.raises(ConfigurationError, match="format version 99"):
        load_archive(unpacked)


def test_half_written_assets_are_not_kept(tmp_path):
    def fail(folder):
        (folder / "half").touch()
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"), stored_files(str(tmp_path), "notes", fail):
        pass
    with stored_files(str(tmp_path), "notes", lambda folder: (folder / "whole").touch()) as folder:
        assert [path.name for path in folder.iterdir()] == ["whole"]
