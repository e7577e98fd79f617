"""A test for each file in patches/, which fails without it."""

import io
import json
import os
import subprocess
import sys
import tarfile
import warnings
from pathlib import Path
from unittest import mock

import pytest
import torch
from allennlp.commands import parse_args
from allennlp.common import Params, push_to_hf
from allennlp.common.checks import ConfigurationError, check_for_gpu
from allennlp.common.file_utils import cached_path
from allennlp.data import Token, Vocabulary
from allennlp.data.token_indexers import (
    PretrainedTransformerIndexer,
    PretrainedTransformerMismatchedIndexer,
)
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from allennlp.models import Model, archive_model, load_archive
from allennlp.nn.util import masked_softmax
from allennlp.predictors import Predictor
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.metrics import Auc, SpearmanCorrelation
from allennlp.training.optimizers import Optimizer
from transformers import RobertaConfig, RobertaTokenizer

from srl_plugins.predictors.frames import FramesPredictor
from tests.data import FIXTURES, ROOT
from tests.runs import allennlp, allennlp_process, corpus_of, evaluate, run_metrics, train

LINE = '{"tokens": ["Owls", "hunt", "mice", "."]}\n'


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def imported(archive_of, tmp_path_factory):
    """The modules that a new process, outside the checkout, needs to label given words."""
    code = f"""if True:
        import sys
        from allennlp.predictors import Predictor
        Predictor.from_path({str(archive_of("mixture"))!r}).predict_tokenized(["Owls", "hunt"])
        print(*sys.modules)
    """
    return set(python(code, cwd=tmp_path_factory.mktemp("elsewhere")).split())


def test_each_patch_has_a_reason_and_a_test():
    for path in (ROOT / "patches").glob("*.patch"):
        assert not path.read_text().startswith("---")
        assert f"test_{path.stem.replace('-', '_')}" in globals()


def test_01_hub_client(archive_of, tmp_path):
    with mock.patch.object(sys.modules[push_to_hf.__module__], "HfApi") as api:
        push_to_hf("model", archive_path=archive_of("mixture"), local_repo_path=tmp_path)
    assert (api().upload_folder.call_args.kwargs["folder_path"] / "weights.th").exists()


def test_02_optional_torchvision(imported):
    assert "allennlp.data.image_loader" in imported
    assert "torchvision" not in imported


def test_03_optional_fairscale(imported):
    assert "allennlp.nn.parallel" in imported
    assert "fairscale" not in imported


def test_04_adamw():
    parameters = [("weight", torch.nn.Parameter(torch.ones(1)))]
    optimizer = Optimizer.by_name("huggingface_adamw")
    assert isinstance(optimizer(parameters), torch.optim.AdamW)
    with pytest.raises(ConfigurationError, match="correct_bias"):
        optimizer(parameters, correct_bias=False)


def test_05_tokenizer_calls(tiny_bert):
    tokens = PretrainedTransformerTokenizer(str(tiny_bert)).tokenize("the ox")
    assert [token.text for token in tokens] == ["[CLS]", "the", "o", "##x", "[SEP]"]


def test_06_indexer_windows(tiny_bert):
    tokens = PretrainedTransformerTokenizer(str(tiny_bert)).tokenize("the the the")
    indexer = PretrainedTransformerIndexer(str(tiny_bert), max_length=4)
    assert indexer.tokens_to_indices(tokens, Vocabulary())["token_ids"] == [2, 5, 5, 3, 2, 5, 3]


def test_07_word_leading_space(tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "a", "b", "Ġ", "Ġa", "Ġb"]
    ids = {piece: index for index, piece in enumerate(pieces)}
    RobertaTokenizer(vocab=ids, merges=[("Ġ", "a"), ("Ġ", "b")]).save_pretrained(tmp_path)
    RobertaConfig().save_pretrained(tmp_path)
    indexer = PretrainedTransformerMismatchedIndexer(str(tmp_path))
    found = indexer.tokens_to_indices([Token("a"), Token("b")], Vocabulary())["token_ids"]
    assert [pieces[index] for index in found] == ["<s>", "Ġa", "Ġb", "</s>"]


def test_08_plateau_scheduler():
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=1)
    scheduler = LearningRateScheduler.by_name("reduce_on_plateau")(optimizer, patience=0)
    scheduler.step(1)
    scheduler.step(2)
    assert optimizer.param_groups[0]["lr"] == 0.1


def test_09_bfloat16():
    scores, mask = torch.ones(3, dtype=torch.bfloat16), torch.tensor([True, True, False])
    assert masked_softmax(scores, mask).tolist() == [0.5, 0.5, 0]


def test_10_autocast(tmp_path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        train("transformer", tmp_path / "run", {"trainer.num_epochs": 1})
    assert not [warning for warning in caught if "autocast" in str(warning.message)]


def test_11_missing_gpu():
    with pytest.raises(ConfigurationError, match="GPU"):
        check_for_gpu(99)


def test_12_srl_reader(tiny_bert, tmp_path):
    """allennlp-models' own SRL model trains and evaluates beside ours."""
    (tmp_path / "data").mkdir()
    (tmp_path / "data/dev.gold_conll").write_bytes((FIXTURES / "span/dev.gold_conll").read_bytes())
    config = {
        "dataset_reader": {"type": "srl", "bert_model_name": str(tiny_bert)},
        "train_data_path": str(tmp_path / "data"),
        "model": {"type": "srl_bert", "bert_model": str(tiny_bert)},
        "data_loader": {"batch_size": 5},
        "trainer": {"num_epochs": 3, "optimizer": {"type": "huggingface_adamw", "lr": 0.01}},
    }
    archive = train(config, tmp_path / "run")
    metrics = evaluate(archive, tmp_path / "data")
    assert metrics["loss"] < run_metrics(archive)["training_loss"]
    assert "f1-measure-overall" in metrics


def test_13_narrativeqa_imports():
    code = """if True:
        import sys, nltk
        nltk.download = sys.exit
        import allennlp_models.rc.tools.narrativeqa
        print("rouge" in sys.modules)
    """
    assert python(code) == "False\n"


def test_14_lazy_spacy(imported):
    assert "spacy" not in imported


def test_15_lazy_registration(imported):
    assert "allennlp_models" not in imported
    assert Model.by_name("crf_tagger").__module__.startswith("allennlp_models")


def test_16_default_plugin(tmp_path):
    assert "srl-init" in allennlp_process("--help", cwd=tmp_path).stdout


def test_17_environment_defaults(tmp_path, monkeypatch):
    monkeypatch.setenv("SRL_SET", 'a "b"')
    library = json.dumps(str(ROOT / "training_config/lib/env.libsonnet"))
    config = f"local env = import {library}; {{ a: env('SRL_SET', 0), b: env('SRL_UNSET', 0) }}"
    (tmp_path / "c.jsonnet").write_text(config)
    assert Params.from_file(tmp_path / "c.jsonnet").params == {"a": 'a "b"', "b": 0}


def test_18_safe_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as tar:
        tar.addfile(tarfile.TarInfo("../outside"), io.BytesIO())
    with pytest.raises((tarfile.TarError, ConfigurationError), match="outside"):
        load_archive(tmp_path / "model.tar.gz")
    assert not (tmp_path / "outside").exists()


def test_19_plain_json_config(unpacked):
    config = unpacked / "config.json"
    config.write_text(config.read_text() + " + { note: std.extVar('PATH') }")
    with pytest.raises((ValueError, ConfigurationError), match="Extra data"):
        load_archive(unpacked)


def test_20_archive_assets(unpacked):
    assert (unpacked / "assets/srl_plugins/format.json").exists()


def test_21_missing_weights(tiny_bert, tmp_path):
    embedder = {"type": "pretrained_transformer", "model_name": str(tiny_bert)}
    model = {"type": "simple_tagger", "encoder": {"type": "pass_through", "input_dim": 16}}
    model["text_field_embedder"] = {"token_embedders": {"tokens": embedder}}
    vocabulary = Vocabulary(tokens_to_add={"labels": ["O"]})
    vocabulary.save_to_files(tmp_path / "vocabulary")
    weights = Model.from_params(Params({"model": model}).duplicate()["model"], vocab=vocabulary)
    kept = {name: w for name, w in weights.state_dict().items() if "tag_projection" not in name}
    torch.save(kept, tmp_path / "best.th")
    with pytest.raises(RuntimeError, match="tag_projection"):
        Model.load(Params({"model": model}), tmp_path)


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_22_default_device(command, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["allennlp", command, "archive", "input"])
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert parse_args()[1].cuda_device == 0


def test_23_evaluate_batch_size(archive_of):
    corpus = corpus_of("mixture", "train")
    assert evaluate(archive_of("mixture"), corpus, "--batch-size", 3)["las"] == 1


def test_24_predict_streaming(archive_of, tmp_path, monkeypatch):
    def lines():
        yield from [LINE] * 3
        assert len((tmp_path / "out").read_text().splitlines()) == 2

    monkeypatch.setattr(FramesPredictor, "stream_batch_size", 2)
    monkeypatch.setattr(sys, "stdin", mock.MagicMock(__iter__=lambda _: lines(), isatty=bool))
    allennlp("predict", archive_of("mixture"), "-", "--output-file", tmp_path / "out", "--silent")
    assert len((tmp_path / "out").read_text().splitlines()) == 3


def test_25_predict_encoding(archive_of, tmp_path, monkeypatch):
    line = '{"tokens": ["Čech"]}'.encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(line), "latin-1"))
    allennlp("predict", archive_of("mixture"), "-", "--output-file", tmp_path / "out", "--silent")
    assert json.loads((tmp_path / "out").read_text())["words"] == ["Čech"]


@pytest.mark.parametrize("input_name", ["file", "missing"])
def test_26_predict_keeps_files(input_name, archive_of, tmp_path):
    (tmp_path / "file").write_text(LINE)
    with pytest.raises((ConfigurationError, FileNotFoundError)):
        output = "--output-file", tmp_path / "file"
        allennlp("predict", archive_of("mixture"), tmp_path / input_name, *output)
    assert (tmp_path / "file").read_text() == LINE


def test_27_error_messages():
    quiet = os.environ | {"ALLENNLP_LOG_LEVEL": "ERROR"}
    result = allennlp_process("evaluate", "nowhere.tar.gz", "corpus", env=quiet)
    assert result.returncode == 1
    assert "allennlp: error:" in result.stderr
    assert "Traceback" not in result.stderr


def test_28_lazy_metric_libraries(imported):
    assert not {"nltk", "sklearn", "scipy.stats"} & imported
    for metric in Auc(), SpearmanCorrelation():
        metric(torch.tensor([0.1, 0.9]), torch.tensor([0, 1]))
        assert metric.get_metric() == pytest.approx(1)


def test_29_fewer_collections():
    code = """if True:
        import gc, sys
        from allennlp.__main__ import run
        sys.argv = ["allennlp"]
        run()
        print(gc.get_threshold()[0])
    """
    assert int(python(code).split()[-1]) > 10_000


def test_30_ready_models():
    assert cached_path("srl://en") == cached_path(Path("srl://en"))
    assert tarfile.is_tarfile(cached_path("srl://en"))
    with pytest.raises(ConfigurationError, match="has srl://en"):
        cached_path("srl://xx")


def test_31_archive_guard(unpacked, archive_of):
    config = json.loads((unpacked / "config.json").read_text())
    config["model"] = {"type": "from_archive", "archive_file": str(archive_of("mixture"))}
    (unpacked / "config.json").write_text(json.dumps(config))
    with pytest.raises(ConfigurationError, match="which the archive does not hold"):
        load_archive(unpacked)


def test_32_damaged_archives(archive_of, tmp_path):
    content = bytearray(archive_of("mixture").read_bytes())
    content[-6] ^= 1  # in the checksum
    (tmp_path / "model.tar.gz").write_bytes(content)
    with pytest.raises(ConfigurationError, match="damaged"):
        load_archive(tmp_path / "model.tar.gz")


def test_33_predictor_aliases(archive_of):
    predictor = Predictor.from_path(archive_of("mixture"), "semantic_role_labeling")
    assert predictor.predict(sentence="Owls hunt mice.")["verbs"][0]["verb"] == "hunt"


def test_34_predict_resume(archive_of, tmp_path):
    (tmp_path / "in").write_text(LINE * 2)
    kept = '{"words": ["Owls", "hunt", "mice", "."], "verbs": []}\n'
    (tmp_path / "out").write_text(kept)
    options = "--output-file", tmp_path / "out", "--silent", "--resume"
    allennlp("predict", archive_of("mixture"), tmp_path / "in", *options)
    first, second = (tmp_path / "out").read_text().splitlines(keepends=True)
    assert first == kept
    assert "hunt.01" in second


def test_35_more_error_messages(tmp_path):
    (tmp_path / "c.jsonnet").write_text("{ a: ")
    with pytest.raises(ConfigurationError, match=r"c\.jsonnet"):
        Params.from_file(tmp_path / "c.jsonnet")


def test_36_utf8_output():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    corpus = FIXTURES / "chinese/train.columns"
    result = allennlp_process("srl-view", corpus, env=ascii_only, encoding="utf-8")
    assert "[ARG0: 老师]" in result.stdout, result.stderr


def test_37_whole_run_files(unpacked, tmp_path):
    (tmp_path / "model.tar.gz").write_text("old")
    full = mock.patch("tarfile.TarFile.addfile", side_effect=OSError("disk full"))
    with full, pytest.raises(OSError, match="disk full"):
        archive_model(unpacked, "weights.th", tmp_path / "model.tar.gz")
    assert (tmp_path / "model.tar.gz").read_text() == "old"
