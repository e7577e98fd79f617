"""A test for each file in patches/, which fails without it."""

import io
import json
import logging
import os
import pickle
import shutil
import subprocess
import sys
import tarfile
import warnings
from pathlib import Path
from unittest import mock

import numpy
import pytest
import torch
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
from allennlp.modules import Backbone, backbones
from allennlp.nn.util import get_range_vector, masked_softmax
from allennlp.predictors import Predictor
from allennlp.tools import archive_surgery
from allennlp.training import Checkpointer
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.metrics import Auc, SpearmanCorrelation
from allennlp.training.optimizers import Optimizer
from safetensors.torch import load_file, save_file
from transformers import RobertaConfig, RobertaTokenizer

from tests.data import FIXTURES, ROOT
from tests.hub import REPOSITORY, mock_hub
from tests.runs import (
    allennlp_process,
    config_of,
    corpus_of,
    evaluate,
    run_metrics,
    train,
    weights,
)
from tests.stand_in import stand_in

RELEASED = FIXTURES / "archives/mixture.tar.gz"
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
        assert "srl_plugins" not in path.read_text()
        assert f"test_{path.stem.replace('-', '_')}" in globals()


def test_01_push_to_hf(tmp_path):
    with mock_hub(tmp_path) as hub:
        push_to_hf(REPOSITORY, archive_path=RELEASED, local_repo_path=tmp_path)
    assert {"weights.th", "assets/srl_plugins/format.json"} <= set(hub.files)


def test_02_optional_libraries(imported):
    assert "allennlp.data.image_loader" in imported
    assert "torchvision" not in imported
    assert "allennlp.nn.parallel" in imported
    assert "fairscale" not in imported


@pytest.mark.parametrize(("correct_bias", "step"), [(True, 0.1), (False, 0.1 * 0.1 / 0.001**0.5)])
def test_03_adamw(correct_bias, step):
    weight = torch.nn.Parameter(torch.ones(1))
    settings = {"lr": 0.1, "weight_decay": 0.5, "correct_bias": correct_bias}
    optimizer = Optimizer.by_name("huggingface_adamw")([("weight", weight)], **settings)
    (3 * weight).backward()
    optimizer.step()
    assert weight.item() == pytest.approx((1 - step) * (1 - 0.1 * 0.5))


def test_03_adamw_is_adam_with_the_correction():
    ours, torchs = (torch.nn.Parameter(torch.tensor([1.0, -2.0])) for _ in range(2))
    optimizer = Optimizer.by_name("huggingface_adamw")([("weight", ours)], lr=0.1)
    for weight, stepper in (ours, optimizer), (torchs, torch.optim.Adam([torchs], lr=0.1)):
        for _ in range(5):
            stepper.zero_grad()
            weight.pow(4).sum().backward()
            stepper.step()
    assert torch.allclose(ours, torchs, atol=1e-5)


def test_04_tokenizer_calls(tiny_bert):
    tokens = PretrainedTransformerTokenizer(str(tiny_bert)).tokenize("the ox")
    assert [token.text for token in tokens] == ["[CLS]", "the", "o", "##x", "[SEP]"]


def test_04_tokenizer_calls_in_windows(tiny_bert):
    tokens = PretrainedTransformerTokenizer(str(tiny_bert)).tokenize("the the the")
    indexer = PretrainedTransformerIndexer(str(tiny_bert), max_length=4)
    assert indexer.tokens_to_indices(tokens, Vocabulary())["token_ids"] == [2, 5, 5, 3, 2, 5, 3]


def test_05_word_leading_space(tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "a", "b", "Ġ", "Ġa", "Ġb"]
    ids = {piece: index for index, piece in enumerate(pieces)}
    RobertaTokenizer(vocab=ids, merges=[("Ġ", "a"), ("Ġ", "b")]).save_pretrained(tmp_path)
    RobertaConfig().save_pretrained(tmp_path)
    indexer = PretrainedTransformerMismatchedIndexer(str(tmp_path))
    found = indexer.tokens_to_indices([Token("a"), Token("b")], Vocabulary())["token_ids"]
    assert [pieces[index] for index in found] == ["<s>", "Ġa", "Ġb", "</s>"]


def test_06_plateau_scheduler():
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=1)
    scheduler = LearningRateScheduler.by_name("reduce_on_plateau")(optimizer, patience=0)
    scheduler.step(1)
    scheduler.step(2)
    assert optimizer.param_groups[0]["lr"] == 0.1


def test_07_bfloat16():
    scores, mask = torch.ones(3, dtype=torch.bfloat16), torch.tensor([True, True, False])
    assert masked_softmax(scores, mask).tolist() == [0.5, 0.5, 0]


def test_08_deprecated_cuda_calls(tmp_path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        train("transformer", tmp_path / "run", {"trainer.num_epochs": 1})
    assert not [warning for warning in caught if "autocast" in str(warning.message)]


def test_08_deprecated_cuda_calls_for_ranges():
    with stand_in():
        steps = get_range_vector(3, 0)
        assert steps.is_cuda and steps.tolist() == [0, 1, 2]


def test_09_missing_gpu():
    with pytest.raises(ConfigurationError, match="GPU"):
        check_for_gpu(99)


def test_10_srl_reader(tiny_bert, tmp_path):
    """allennlp-models' own SRL model trains, with its own optimizer's settings, and evaluates."""
    (tmp_path / "data").mkdir()
    (tmp_path / "data/dev.gold_conll").write_bytes((FIXTURES / "span/dev.gold_conll").read_bytes())
    config = {
        "dataset_reader": {"type": "srl", "bert_model_name": str(tiny_bert)},
        "train_data_path": str(tmp_path / "data"),
        "model": {"type": "srl_bert", "bert_model": str(tiny_bert)},
        "data_loader": {"batch_size": 5},
        "trainer": {
            "num_epochs": 3,
            "grad_norm": 1.0,
            "learning_rate_scheduler": {"type": "slanted_triangular"},
            "optimizer": {
                "type": "huggingface_adamw",
                "lr": 0.003,
                "correct_bias": False,
                "weight_decay": 0.01,
                "parameter_groups": [[["bias", "LayerNorm.weight"], {"weight_decay": 0.0}]],
            },
        },
    }
    archive = train(config, tmp_path / "run")
    metrics = evaluate(archive, tmp_path / "data")
    assert metrics["loss"] < run_metrics(archive)["training_loss"]
    assert "f1-measure-overall" in metrics


def test_11_narrativeqa_imports():
    code = """if True:
        import sys, nltk
        nltk.download = sys.exit
        import allennlp_models.rc.tools.narrativeqa
        print("rouge" in sys.modules)
    """
    assert python(code) == "False\n"


def test_12_lazy_libraries(imported):
    assert "spacy" not in imported
    assert not {"nltk", "sklearn", "scipy.stats"} & imported
    for metric in Auc(), SpearmanCorrelation():
        metric(torch.tensor([0.1, 0.9]), torch.tensor([0, 1]))
        assert metric.get_metric() == pytest.approx(1)


def test_13_lazy_registration(imported):
    assert "allennlp_models" not in imported
    assert Model.by_name("crf_tagger").__module__.startswith("allennlp_models")


def test_14_hooks(tmp_path):
    """A command gets the plugin's settings as AllenNLP is imported, before torch is."""
    code = "import os, sys; sys.argv[0] = 'allennlp'; import allennlp; "
    code += "print(os.environ['GOMP_SPINCOUNT'])"
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("OMP_", "GOMP_", "KMP_"))}
    assert python(code, env=plain, cwd=tmp_path).strip().isdigit()


def test_15_installed_plugins(tmp_path):
    assert "srl-init" in allennlp_process("--help", cwd=tmp_path).stdout


def test_16_environment_defaults(tmp_path, monkeypatch):
    monkeypatch.setenv("SRL_SET", 'a "b"')
    library = json.dumps(str(ROOT / "training_config/lib/env.libsonnet"))
    config = f"local env = import {library}; {{ a: env('SRL_SET', 0), b: env('SRL_UNSET', 0) }}"
    (tmp_path / "c.jsonnet").write_text(config)
    assert Params.from_file(tmp_path / "c.jsonnet").params == {"a": 'a "b"', "b": 0}


def test_17_the_config_is_plain_json(unpacked):
    config = unpacked / "config.json"
    config.write_text(config.read_text() + " + { note: std.extVar('PATH') }")
    with pytest.raises((ValueError, ConfigurationError), match="Extra data"):
        load_archive(unpacked)


def test_17_assets_travel(unpacked):
    assert (unpacked / "assets/srl_plugins/format.json").exists()


def test_17_a_wrong_checksum(archive_of, tmp_path):
    content = bytearray(archive_of("mixture").read_bytes())
    content[-6] ^= 1  # in the checksum
    (tmp_path / "model.tar.gz").write_bytes(content)
    with pytest.raises(ConfigurationError, match="damaged"):
        load_archive(tmp_path / "model.tar.gz")


@pytest.mark.parametrize("damage", ["cut short", "overwritten", "plain text"])
def test_17_a_damaged_archive(damage, archive_of, tmp_path):
    whole = archive_of("mixture").read_bytes()
    start = whole.index(0, 10) + 1  # after the header, which ends with the file's name
    content = {
        "cut short": whole[: len(whole) // 2],
        "overwritten": whole[:start] + b"\xff" * 64 + whole[start + 64 :],
        "plain text": b"Not found",
    }
    (tmp_path / "model.tar.gz").write_bytes(content[damage])
    with pytest.raises(ConfigurationError, match="truncated, damaged or no model archive"):
        load_archive(tmp_path / "model.tar.gz")


UNPACKERS = {
    "load": load_archive,
    "vocabulary": Vocabulary.from_files,
    "member": lambda path: cached_path(f"{path}!config.json", extract_archive=True),
    "surgery": lambda _: archive_surgery.main(),
}


@pytest.mark.parametrize("unpack", UNPACKERS)
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("../odd", tarfile.REGTYPE),
        *(("odd", kind) for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE)),
    ],
)
def test_17_opening_archives(name, kind, unpack, tmp_path, monkeypatch):
    path, member = tmp_path / "model.tar.gz", tarfile.TarInfo(name)
    member.type, member.linkname = kind, "config.json"
    with tarfile.open(path, "w:gz") as tar:
        tar.addfile(tarfile.TarInfo("config.json"), io.BytesIO())
        tar.addfile(member, io.BytesIO())
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("sys.argv", ["", f"--input-file={path}", "--inplace", "--editor=true"])
    with pytest.raises((tarfile.FilterError, ConfigurationError), match="odd'"):
        UNPACKERS[unpack](path)
    assert not list(tmp_path.rglob("odd"))
    assert unpack == "surgery" or list(tmp_path.iterdir()) == [path]


def test_18_missing_weights(tiny_bert, tmp_path):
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


@pytest.mark.parametrize("kind", ["pretrained_transformer", "srl_bert"])
def test_18_a_checkpoint_that_does_not_fit_its_class(kind, tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "encoder")
    model = {"type": "srl_bert", "bert_model": str(tiny_bert)}
    if kind != "srl_bert":
        model = {"type": "simple_tagger", "encoder": {"type": "pass_through", "input_dim": 16}}
        embedder = {"type": kind, "model_name": str(tiny_bert)}
        model["text_field_embedder"] = {"token_embedders": {"tokens": embedder}}
    vocabulary = Vocabulary(tokens_to_add={"labels": ["O"]})
    vocabulary.save_to_files(tmp_path / "vocabulary")
    sound = Model.from_params(Params(model).duplicate(), vocab=vocabulary)
    torch.save(sound.state_dict(), tmp_path / "best.th")

    published, name = load_file(folder / "model.safetensors"), "encoder.layer.1.output.dense.weight"
    published["other.weight"] = published.pop(name)
    save_file(published, folder / "model.safetensors")
    config = Params({"model": json.loads(json.dumps(model).replace(str(tiny_bert), str(folder)))})
    with pytest.raises(ConfigurationError, match=f"does not fit the class BertModel.*{name}"):
        Model.from_params(config.duplicate()["model"], vocab=vocabulary)
    torch.testing.assert_close(Model.load(config, tmp_path).state_dict(), sound.state_dict())


def test_19_evaluate_batch_size(archive_of):
    corpus = corpus_of("mixture", "train")
    expected = evaluate(archive_of("mixture"), corpus)["las"]
    assert evaluate(archive_of("mixture"), corpus, "--batch-size", 3)["las"] == expected > 0


def test_20_loading_hooks(unpacked, archive_of):
    assert cached_path("srl://en") == cached_path(Path("srl://en"))
    assert tarfile.is_tarfile(cached_path("srl://en"))
    with pytest.raises(ConfigurationError, match="has srl://en"):
        cached_path("srl://xx")
    config = json.loads((unpacked / "config.json").read_text())
    config["model"] = {"type": "from_archive", "archive_file": str(archive_of("mixture"))}
    (unpacked / "config.json").write_text(json.dumps(config))
    with pytest.raises(ConfigurationError, match="which the archive does not hold"):
        load_archive(unpacked)


def test_21_predictor_aliases(archive_of):
    predictor = Predictor.from_path(archive_of("mixture"), "semantic_role_labeling")
    assert predictor.predict(sentence="Owls hunt mice.")["verbs"][0]["verb"] == "hunt"


def test_22_config_errors(tmp_path):
    (tmp_path / "c.jsonnet").write_text("{ a: ")
    with pytest.raises(ConfigurationError, match=r"c\.jsonnet"):
        Params.from_file(tmp_path / "c.jsonnet")


def test_23_whole_log(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ALLENNLP_LOG_LEVEL", "WARNING")
    monkeypatch.setattr(
        logging.getLogger("allennlp.common.params"), "disabled", False
    )  # by evaluate
    train("transformer", tmp_path / "Čech", {"trainer.num_epochs": 1})
    assert "trainer.num_epochs = 1" in (tmp_path / "Čech/out.log").read_text(encoding="utf-8")
    assert "num_epochs" not in capsys.readouterr().out


def test_24_whole_run_files(unpacked, tmp_path):
    (tmp_path / "model.tar.gz").write_text("old")
    full = mock.patch("tarfile.TarFile.addfile", side_effect=OSError("disk full"))
    with full, pytest.raises(OSError, match="disk full"):
        archive_model(unpacked, "weights.th", tmp_path / "model.tar.gz")
    assert (tmp_path / "model.tar.gz").read_text() == "old"


def test_24_linked_files_are_archived_by_their_content(unpacked, tmp_path):
    (unpacked / "weights.th").rename(tmp_path / "moved.th")
    (unpacked / "best.th").symlink_to(tmp_path / "moved.th")
    with tarfile.open(archive_model(unpacked)) as tar:
        assert tar.getmember("weights.th").size == (tmp_path / "moved.th").stat().st_size


@pytest.fixture(scope="module")
def imported_to_predict():
    code = """if True:
        import sys, allennlp.commands, allennlp.common.plugins, srl_plugins
        allennlp.common.plugins.import_plugins()
        srl_plugins.load().tokens(["Owls", "hunt"])
        print(*sys.modules)
    """
    return set(python(code).split())


def test_25_lazy_transformers(imported_to_predict):
    assert "transformers" not in imported_to_predict
    weight = torch.nn.Parameter(torch.ones(2))
    optimizer = Optimizer.by_name("huggingface_adafactor")([("weight", weight)])
    weight.sum().backward()
    optimizer.step()
    assert (weight < 1).all()
    stock = Optimizer.by_name("sgd")([("weight", weight)], lr=0.5)
    assert LearningRateScheduler.by_name("constant")(stock).get_values() == [0.5]
    assert Backbone.by_name("vilbert") is backbones.VilbertBackbone


def test_26_lazy_downloads(imported_to_predict, tmp_path):
    assert not {"cached_path", "huggingface_hub", "tensorboardX", "boto3"} & imported_to_predict
    assert cached_path(tmp_path) == str(tmp_path)
    with pytest.raises(FileNotFoundError):
        cached_path(tmp_path / "absent")


def test_27_working_folder(tmp_path):
    for name in "analysis", "server", "checklist", "simplemma":
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('{name}.py was run')")
    (tmp_path / "mine.py").write_text("import my_helper")
    (tmp_path / "my_helper.py").write_text("print('included')")
    (tmp_path / "in.jsonl").write_text(LINE)
    script = shutil.which("allennlp", path=Path(sys.executable).parent)
    command = [script, "predict", "srl://en", "in.jsonl", "--include-package", "mine"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.startswith("included")
    assert "hunt.01" in printed


def tagger(tmp_path, **trainer):
    """The config of a stock model, trained for one epoch."""
    (tmp_path / "tagged").write_text("Owls###N\thunt###V\tmice###N\tmice###N\n")
    embedder = {"token_embedders": {"tokens": {"embedding_dim": 4}}}
    encoder = {"type": "pass_through", "input_dim": 4}
    return {
        "dataset_reader": {"type": "sequence_tagging"},
        "train_data_path": str(tmp_path / "tagged"),
        "model": {"type": "simple_tagger", "text_field_embedder": embedder, "encoder": encoder},
        "data_loader": {"batch_size": 1},
        "trainer": {"num_epochs": 1, "optimizer": {"type": "sgd", "lr": 1}, **trainer},
    }


def test_28_numpy_in_checkpoints(tmp_path):
    config = tagger(tmp_path, learning_rate_scheduler={"type": "cosine", "t_initial": 5})
    train(config, tmp_path / "run")
    checkpointer = Checkpointer(tmp_path / "run")
    state = checkpointer.load_checkpoint().trainer_state
    assert state["optimizer"]["param_groups"][0]["lr"] == pytest.approx(0.9045085)
    _, path = checkpointer.find_latest_checkpoint()
    torch.save([numpy.float32(1), numpy.int64(2), numpy.True_, numpy.ones(1)], path)
    assert checkpointer.load_checkpoint().trainer_state == [1, 2, True, 1]
    torch.save(numpy.array([Path()]), path)
    with pytest.raises(pickle.UnpicklingError):
        checkpointer.load_checkpoint()


@pytest.mark.parametrize("clipping", ["grad_norm", "grad_clipping"])
def test_29_sparse_gradients(clipping, tmp_path):
    config = tagger(tmp_path, **{clipping: 0.01})
    dense = weights(train(config, tmp_path / "dense"))
    config["model"]["text_field_embedder"]["token_embedders"]["tokens"]["sparse"] = True
    torch.testing.assert_close(weights(train(config, tmp_path / "sparse")), dense)


@pytest.mark.parametrize("way", ["from_archive", "a run's folder", "_pretrained"])
def test_30_parent_archives(way, tmp_path):
    config = tagger(tmp_path)
    parent = train(config, tmp_path / "parent")
    source = {"archive_file": str(parent.parent if way == "a run's folder" else parent)}
    if way == "_pretrained":
        module = source | {"module_path": "text_field_embedder"}
        config["model"]["text_field_embedder"] = {"_pretrained": module}
    else:
        config["model"] = source | {"type": "from_archive"}
    child = train(config, tmp_path / "child")
    shutil.rmtree(parent.parent)
    torch.testing.assert_close(load_archive(child).model.state_dict(), weights(child))


def test_30_parent_archives_of_ours(tmp_path):
    config = config_of("mixture", {"trainer.num_epochs": 1})
    config["model"] = {"type": "from_archive", "archive_file": str(RELEASED)}
    config["vocabulary"] = {"type": "from_files", "directory": str(RELEASED)}
    predictor = Predictor.from_path(train(config, tmp_path / "run"))
    assert predictor.predict(sentence="Owls hunt mice.")["words"] == ["Owls", "hunt", "mice", "."]
