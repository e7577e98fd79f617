"""Adapters, archives that leave out their encoder, and where that encoder is found again."""

import json
import shutil
from unittest import mock

import httpx
import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from safetensors.torch import load_file, save_file

from srl_plugins.archive import ready_models
from srl_plugins.archive.public_encoders import FOLDER_VARIABLE, PublicEncoder
from srl_plugins.corpus import Sentence
from srl_plugins.modules.embedders.adapters import Adapters
from srl_plugins.modules.embedders.frozen_linear import FrozenLinear
from srl_plugins.modules.embedders.pretrained_encoder import PretrainedEncoder
from srl_plugins.modules.embedders.wordpieces import WordpieceIndexer, as_batch
from srl_plugins.modules.inference.precision import computing_in, cpu_multiplies_int8
from tests.data import ROOT
from tests.runs import Loaded, assert_same_predictions, config_of, train, weights

SENTENCES = [Sentence(("Owls", "hunt", "mice", "."))]
NAME, REVISION = "someone/tiny", "a" * 40


def config_over(encoder, method="span_joint", **options):
    config = config_of(method)
    indexers = {"pieces": {"type": "srl_wordpieces", "model_name": str(encoder)}}
    for reader in ("dataset_reader", "validation_dataset_reader"):
        config.get(reader, {})["token_indexers"] = indexers
    embedder = {"type": "srl_pretrained_encoder", "model_name": str(encoder), **options}
    config["model"]["embedder"] = {"token_embedders": {"pieces": embedder}}
    config["trainer"]["num_epochs"] = 1
    return config


@pytest.fixture(scope="module")
def light(tiny_bert, tmp_path_factory):
    """An archive with adapters, and without its encoder."""
    config = config_over(tiny_bert, adapters={"rank": 2, "layers": 2}, store_weights=False)
    return train(config, tmp_path_factory.mktemp("light") / "run")


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    """Where an empty cache would keep the files of NAME."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / f"hub/models--someone--tiny/snapshots/{REVISION}"


@pytest.mark.parametrize("method", ["span_joint", "mixture"])
def test_only_the_top_layers_adapters_learn(method, tiny_bert, tmp_path):
    archive = train(config_over(tiny_bert, method, adapters={"layers": 1}), tmp_path / "run")
    learnt = {k.partition(".transformer.")[2]: v for k, v in weights(archive).items()}
    published = load_file(tiny_bert / "model.safetensors")
    assert all(learnt[k].equal(v) for k, v in published.items() if not k.startswith("pooler"))
    adapters = {name: weight for name, weight in learnt.items() if "lora_B" in name}
    assert [name[:15] for name in adapters] == ["encoder.layer.3"] * 6
    assert all(weight.any() for weight in adapters.values())
    assert Loaded(archive).model.state_dict().keys() == weights(archive).keys()


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_prediction_merges_the_adapters_into_a_copy(precision, tiny_bert):
    encoder = PretrainedEncoder(str(tiny_bert), adapters=Adapters(rank=2)).eval()
    pieces = as_batch(WordpieceIndexer(str(tiny_bert)).index_sentences([SENTENCES[0].words]))
    with torch.no_grad():
        unadapted = encoder(**pieces)
        for name, weight in encoder.named_parameters():
            if "lora_B" in name:
                weight.normal_(std=0.2)
        exact = encoder(**pieces)
        with computing_in(precision, torch.device("cpu")):
            merged = encoder(**pieces)
        assert encoder(**pieces).equal(exact)
    assert (merged - exact).norm() < 0.1 * (unadapted - exact).norm()


@pytest.mark.skipif(not cpu_multiplies_int8(), reason="this CPU has no int8 products")
def test_8_bit_training_keeps_outputs_and_gradients_beside_a_huge_activation():
    torch.manual_seed(0)
    plain = torch.nn.Linear(128, 96).requires_grad_(False)
    inputs, upstream = torch.randn(3, 7, 128), torch.randn(3, 7, 96)
    inputs[..., 5] += 200

    def output_and_gradient(linear):
        outputs = linear(tracked := inputs.clone().requires_grad_())
        return outputs - plain(inputs).mean((0, 1)), *torch.autograd.grad(
            outputs, tracked, upstream
        )

    frozen, exact = FrozenLinear(plain), output_and_gradient(plain)
    for rounded, due in zip(output_and_gradient(frozen), exact, strict=True):
        assert 0 < (rounded - due).norm() < 0.03 * due.norm()
    assert frozen.eval()(inputs).equal(plain(inputs))


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_adapters_lower_the_loss_in_either_precision(precision, tiny_bert, tmp_path):
    config = config_over(tiny_bert, adapters={"rank": 2, "int8": True})
    options = {"model.precision": precision, "trainer.num_epochs": 3}
    archive = train(config, tmp_path / "run", options)
    first, last = (
        json.loads(archive.with_name(f"metrics_epoch_{epoch}.json").read_text()) for epoch in (0, 2)
    )
    assert last["training_loss"] < first["training_loss"]
    adapters = [weight for name, weight in weights(archive).items() if "lora_B" in name]
    assert adapters and all(w.dtype == torch.float32 and w.any() for w in adapters)


def test_an_archive_without_its_encoder_takes_it_from_a_folder(light, tiny_bert, monkeypatch):
    assert all("lora_" in name for name in weights(light) if ".transformer." in name)
    with pytest.raises(ConfigurationError, match=f"never starts a download.*{FOLDER_VARIABLE}"):
        Loaded(light)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tiny_bert))
    encoder = Loaded(light).model.embedder.token_embedder_pieces.transformer
    published = load_file(tiny_bert / "model.safetensors")
    dense = encoder.encoder.layer[3].output.dense
    assert dense.base_layer.weight.equal(published["encoder.layer.3.output.dense.weight"])
    assert dense.lora_B["default"].weight.any()


def test_other_or_damaged_weights_are_refused(light, tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ConfigurationError, match=r"holds no model\.safetensors"):
        Loaded(light)
    published = load_file(tiny_bert / "model.safetensors")
    published["encoder.layer.0.output.dense.bias"][0] += 1e-3
    save_file(published, tmp_path / "model.safetensors")
    with pytest.raises(ConfigurationError, match="digest differs"):
        Loaded(light)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ConfigurationError, match="Cannot read the encoder"):
        Loaded(light)


def test_training_goes_on_from_an_archive_with_more_adapters(
    light, tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tiny_bert))
    config = config_over(tiny_bert, adapters={"rank": 2, "layers": 4}, store_weights=False)
    config |= {"type": "srl_fine_tuning", "archive": str(light), "new_layers": True}
    still = train(config, tmp_path / "run", {"trainer.optimizer.lr": 0})
    assert_same_predictions(Loaded(still).predict(SENTENCES), Loaded(light).predict(SENTENCES))
    assert all(weights(still)[name].equal(weight) for name, weight in weights(light).items())


def test_the_shipped_fine_tuning_keeps_the_adapters_and_leaves_out_the_encoder(
    light, tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tiny_bert))
    monkeypatch.setenv("SRL_ARCHIVE", str(light))
    for split in "TRAIN", "DEV":
        monkeypatch.setenv(f"SRL_{split}", config_over(tiny_bert)["train_data_path"])
    config = ROOT / "training_config/custom/fine_tune.jsonnet"
    tuned = train(config, tmp_path / "run", {"trainer.num_epochs": 1})
    assert weights(tuned).keys() == weights(light).keys()
    assert len(Loaded(tuned).predict(SENTENCES)) == len(SENTENCES)


def test_only_a_ready_model_starts_a_download(
    light, tiny_bert, hub_cache, tmp_path, monkeypatch, capsys
):
    shutil.unpack_archive(light, folder := tmp_path / "tiny", filter="data")
    (source,) = folder.glob("assets/source-*/source.json")
    named = json.loads(source.read_text()) | {"name": NAME, "revision": REVISION}
    source.write_text(json.dumps(named))
    archive = shutil.make_archive(tmp_path / "tiny", "gztar", folder)
    monkeypatch.setattr(ready_models, "_FOLDER", tmp_path)
    monkeypatch.setitem(ready_models.ENCODERS, "tiny", (PublicEncoder(NAME, REVISION), 2 * 10**9))
    with pytest.raises(ConfigurationError, match=f"OFFLINE forbids.*hf download {NAME}"):
        Loaded("srl://tiny")

    download = mock.Mock(side_effect=httpx.ConnectError("no route"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.is_offline_mode", lambda: False)
    with pytest.raises(ConfigurationError, match="never starts a download"):
        Loaded(archive)
    assert not download.called
    with pytest.raises(ConfigurationError, match=f"no route.*{FOLDER_VARIABLE}"):
        cached_path("srl://tiny")

    download.side_effect = lambda *_, **__: shutil.copytree(tiny_bert, hub_cache)
    assert_same_predictions(*(Loaded(at).predict(SENTENCES) for at in ("srl://tiny", archive)))
    cached_path("srl://tiny")
    assert download.call_count == 2
    assert f"{NAME} (2.0 GB)" in capsys.readouterr().err


@pytest.mark.parametrize("fault", ["renamed", "resized"])
def test_a_checkpoint_that_does_not_fit_its_class_is_refused(fault, tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "encoder")
    published, name = load_file(folder / "model.safetensors"), "encoder.layer.1.output.dense.weight"
    weight = published.pop(name)
    published |= {"other.weight": weight} if fault == "renamed" else {name: weight[:3].clone()}
    save_file(published, folder / "model.safetensors")
    with pytest.raises(ConfigurationError, match=f"does not fit the class BertModel.*{name}"):
        PretrainedEncoder(str(folder))
    assert PretrainedEncoder(str(folder), layers=1).get_output_dim() == 16


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"adapters": Adapters(layers=5)}, "from 1 to 4 layers"),
        ({"adapters": Adapters(), "fine_tune": False}, "need fine_tune"),
        ({"store_weights": False}, "frozen or adapted"),
    ],
)
def test_mistakes(options, cause, tiny_bert):
    with pytest.raises(ConfigurationError, match=cause):
        PretrainedEncoder(str(tiny_bert), **options)
