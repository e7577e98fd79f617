import json
import os
import shutil
import sys
import tarfile

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import with_overrides
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from srl_plugins.archive.packing import stored_files
from tests.data import FIXTURES
from tests.runs import allennlp, allennlp_process, corpus_of, evaluate, train, write_config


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


def edit_config(unpacked, changes):
    path = unpacked / "config.json"
    path.write_text(json.dumps(with_overrides(json.loads(path.read_text()), changes)))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("weights.th", "lacks its weights"),
        ("vocabulary", "lacks its vocabulary"),
        ("config.json", "config.json"),
        ("assets", "format.json"),
    ],
)
def test_a_missing_part_is_named(name, message, unpacked):
    (unpacked / name).rename(unpacked / "other")
    with pytest.raises(ConfigurationError, match=message):
        load_archive(unpacked)


@pytest.mark.parametrize("kept", [0, 5, 4000, -4])
def test_a_truncated_archive_is_refused_by_name(kept, tmp_path):
    (tmp_path / "cut.tar.gz").write_bytes((FIXTURES / "archives/lisa.tar.gz").read_bytes()[:kept])
    with pytest.raises(ConfigurationError, match=r"cut\.tar\.gz is truncated"):
        load_archive(tmp_path / "cut.tar.gz")


@pytest.mark.parametrize(
    "key", ["model.type", "model.encoder", "evaluation.type", "data_loader.batch_sampler"]
)
def test_a_config_imports_nothing(key, unpacked, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("class Thing: pass")
    monkeypatch.syspath_prepend(tmp_path)
    edit_config(unpacked, {key: "planted.Thing"})
    with pytest.raises(ConfigurationError, match="may not import code"):
        evaluate(unpacked, corpus_of("mixture", "dev"))
    assert "planted" not in sys.modules


def test_a_config_calls_no_class_but_a_configurable_one(unpacked, tmp_path):
    edit_config(
        unpacked,
        {"model.encoder.type": "srl_plugins.modules.transformer_encoder.TransformerEncoder"},
    )
    load_archive(unpacked)
    edit_config(
        unpacked,
        {"model.encoder": {"type": "io.FileIO", "file": str(tmp_path / "made"), "mode": "w"}},
    )
    with pytest.raises(ConfigurationError, match=r"io\.FileIO"):
        load_archive(unpacked)
    assert not (tmp_path / "made").exists()


def test_a_config_reads_only_what_the_user_names_again(unpacked, tiny_bert, tiny_elmo, tmp_path):
    original = (unpacked / "config.json").read_text()
    elmo = {
        "type": "elmo_token_embedder",
        "options_file": str(tiny_elmo[0]),
        "weight_file": str(tiny_elmo[1]),
    }
    indexers = {
        "dataset_reader.token_indexers.words": {
            "type": "srl_wordpieces",
            "model_name": str(tiny_bert),
        }
    }
    for changes in (
        {"model.embedder.token_embedders.words": elmo},
        {"model.metrics": [{"type": "srl_relative_distance", "baseline": str(tmp_path)}]},
        indexers,
    ):
        (unpacked / "config.json").write_text(original)
        edit_config(unpacked, changes)
        with pytest.raises(ConfigurationError, match="which the archive does not hold"):
            load_archive(unpacked)
    load_archive(unpacked, overrides=indexers)


def test_a_config_cannot_redirect_the_loader(unpacked, tmp_path):
    edit_config(unpacked, {"model.serialization_dir": str(tmp_path / "elsewhere")})
    with pytest.raises(ConfigurationError, match="serialization_dir"):
        load_archive(unpacked)
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("method", ["mixture", "hybrid_hdp"])
def test_a_compact_archive_is_smaller_and_scores_the_same(method, tmp_path):
    source, compact = FIXTURES / f"archives/{method}.tar.gz", tmp_path / "compact.tar.gz"
    allennlp("srl-compact", source, compact)
    assert compact.stat().st_size < 0.7 * source.stat().st_size
    before, after = (evaluate(path, corpus_of(method, "train")) for path in (source, compact))
    assert after["loss"] != before["loss"]
    assert after["loss"] == pytest.approx(before["loss"], rel=0.05)
    with tarfile.open(compact) as tar:
        assert json.load(tar.extractfile("assets/srl_plugins/format.json")) == {"format_version": 2}
    with pytest.raises(ConfigurationError, match="is an input"):
        allennlp("srl-compact", compact, compact)
