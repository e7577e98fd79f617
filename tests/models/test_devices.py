"""Training and prediction on the stand-in for a GPU."""

import json
import math
from contextlib import nullcontext
from dataclasses import replace
from unittest import mock

import pytest
import torch
from allennlp.predictors import Predictor

from srl_plugins.corpus import Sentence, read_corpus
from srl_plugins.models.prediction import predict_sentences, predict_unordered
from srl_plugins.modules.heads.biaffine import RoleBiaffine
from srl_plugins.modules.inference.gpu import on_gpu
from srl_plugins.modules.inference.precision import computing_in
from srl_plugins.structures.transfers import fetch_later, to_device, to_host
from tests.data import FIXTURES
from tests.runs import (
    METHODS,
    Loaded,
    assert_same_predictions,
    corpus_of,
    evaluate,
    most_waits,
    run_metrics,
    train,
    write_config,
)
from tests.stand_in import CUDA, stand_in

every_method = pytest.mark.parametrize("method", METHODS)


def plain_sentences(method):
    return [Sentence(s.words) for s in read_corpus(corpus_of(method, "dev"))]


@every_method
def test_it_trains_evaluates_and_predicts(method, trained, tmp_path):
    trained(method)  # so that ExpHDP's parsers are in the cache
    precision = "bfloat16" if METHODS.index(method) % 2 else "float32"
    with stand_in() as gpu:
        changes = {"trainer.num_epochs": 1, "model.precision": precision}
        archive = train(method, tmp_path / "run", changes, device=0)
        assert math.isfinite(evaluate(archive, corpus_of(method, "dev"), device=0)["loss"])
        predictor = Predictor.from_path(archive, cuda_device=0)
        assert predictor.predict_json({"tokens": ["Owls", "hunt"], "predicates": [1]})["verbs"]
    assert gpu.uploads
    assert math.isfinite(run_metrics(archive)["training_loss"])


@every_method
@pytest.mark.parametrize("given", [True, False], ids=["given predicates", "end to end"])
def test_a_batch_gets_the_cpus_labels_in_few_waits(method, given, archive_of):
    loaded = Loaded(archive_of(method))
    sentences = list(read_corpus(corpus_of(method, "dev"))) if given else plain_sentences(method)
    expected = loaded.predict(sentences)
    with stand_in() as gpu:
        loaded.model.cuda(0)
        assert_same_predictions(loaded.predict(sentences), expected)
        gpu.waits.clear()
        loaded.predict(sentences)
    assert any(frame.arguments for sentence in expected for frame in sentence.frames)
    assert 1 <= len(gpu.waits) <= most_waits(method), gpu.waits


def test_the_ready_model_makes_five_copies_for_a_batch():
    loaded, sentences = Loaded("srl://en"), plain_sentences("span_framed")
    expected = loaded.predict(sentences)
    with stand_in() as gpu:
        loaded.model.cuda(0)
        found = loaded.predict(sentences)
        gpu.waits.clear(), gpu.uploads.clear()
        loaded.predict(sentences)
    assert_same_predictions(found, expected)
    heads = [
        [a.head for s in own for f in s.frames for a in f.arguments] for own in (found, expected)
    ]
    assert heads[0] == heads[1]
    assert (len(gpu.waits), len(gpu.uploads)) == (3, 2), (gpu.waits, gpu.uploads)


@every_method
def test_a_training_pass_waits_a_few_times(method, archive_of):
    loaded = Loaded(archive_of(method))
    sentences = list(loaded.reader.usable_sentences(corpus_of(method, "dev")))
    with stand_in() as gpu:
        loaded.model.cuda(0).train()
        loaded.forward(sentences)
        gpu.waits.clear()
        loaded.forward(sentences)["loss"].backward()
    assert len(gpu.waits) <= 5, gpu.waits


@pytest.mark.parametrize(
    "gpu", [stand_in, pytest.param(nullcontext, marks=pytest.mark.gpu, id="cuda")]
)
@pytest.mark.parametrize("kind", ["encoder", "frozen", "elmo"])
def test_a_pretrained_encoder_trains_and_scores_as_on_the_cpu(
    kind, gpu, tiny_bert, tiny_elmo, tmp_path
):
    options_file, weight_file = map(str, tiny_elmo)
    files = json.dumps({"options_file": options_file, "weight_file": weight_file})
    embedding = f"srl.embeddings.{kind}({json.dumps(str(tiny_bert))})"
    if kind == "elmo":
        embedding = f"srl.embeddings.elmo + {{ contextual+: {{ elmo+: {files} }} }}"
    if kind != "encoder":
        embedding = f"srl.embeddings.learned(8) + {embedding}"
    expression = f"tiny.dependency(srl.methods.transformer, {embedding})"
    config = write_config(tmp_path / "config.jsonnet", expression)
    corpus, exact = corpus_of("transformer", "dev"), {"model.precision": "float32"}
    with gpu():
        archive = train(config, tmp_path / "run", {"trainer.num_epochs": 2}, device=0)
        on_gpu = evaluate(archive, corpus, overrides=exact, device=0)["loss"]
    assert math.isfinite(on_gpu)
    assert on_gpu == pytest.approx(evaluate(archive, corpus, overrides=exact)["loss"], rel=1e-3)


def test_a_tensor_left_on_the_cpu_fails(archive_of):
    loaded = Loaded(archive_of("mixture"))
    with stand_in():
        loaded.model.cuda(0)
        next(m for m in loaded.model.modules() if isinstance(m, RoleBiaffine)).cpu()
        with pytest.raises(RuntimeError, match="same device"):
            loaded.predict(plain_sentences("mixture"))


def test_parsers_move_with_their_model(archive_of):
    model = Loaded(archive_of("exp_hdp")).model
    with stand_in():
        assert all(next(own._model.parameters()).is_cuda for own in model.cuda(0).parsers)


def test_the_next_batch_has_begun_when_results_come(archive_of):
    loaded, sentences = Loaded(archive_of("mixture")), plain_sentences("mixture")
    with stand_in(), mock.patch.object(loaded.model, "begin", wraps=loaded.model.begin) as begun:
        loaded.model.cuda(0)
        next(predict_unordered(loaded.model, loaded.reader, sentences, max_wordpieces=1))
    assert begun.call_count == 2


def test_batches_have_little_padding(archive_of):
    loaded, shapes = Loaded(archive_of("transformer")), []
    words = (FIXTURES / "dependency/train.conll09").read_text().split()
    sentences = [Sentence(tuple(words[: 1 + n * n % 61 * n % 47 // 2]), ()) for n in range(500)]
    loaded.model.encoder.register_forward_hook(lambda _, inputs, __: shapes.append(inputs[1].shape))
    with stand_in():
        results = list(predict_sentences(loaded.model.cuda(0), loaded.reader, sentences))
    assert results == [replace(sentence, labelled=True) for sentence in sentences]
    assert sum(map(math.prod, shapes)) < 1.25 * sum(len(s.words) for s in sentences)
    assert len(shapes) < 10


def test_tensors_travel_together_and_unchanged():
    sent = (
        torch.tensor([[2**40, -1]]),
        torch.tensor([0.1, -1e9]),
        torch.tensor(True),
        torch.ones(0, 3),
    )
    with stand_in() as gpu:
        moved = [own.clone() for own in to_device(CUDA, *sent)]
        fetch_later(*moved[1:])
        back = [to_host(own)[0] for own in moved]
    assert (len(gpu.uploads), len(gpu.waits)) == (1, 1)
    torch.testing.assert_close(back, list(sent), rtol=0, atol=0)


def test_float32_is_not_tf32_while_a_pass_runs_and_another_gpu_becomes_current():
    def settings():
        cudnn, attention = torch.backends.cudnn, torch.backends.cuda.cudnn_sdp_enabled()
        return cudnn.rnn.fp32_precision, cudnn.conv.fp32_precision, attention

    with stand_in(), mock.patch("torch.cuda.device") as chosen:
        first, second = on_gpu(CUDA, "float32"), on_gpu(CUDA, "float32")
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)  # as threads may
        assert settings() == ("ieee", "ieee", False) and not chosen.called
        second.__exit__(None, None, None)
        assert settings() == ("tf32", "tf32", True) and torch.backends.cudnn.allow_tf32
        with computing_in("float32", torch.device("cuda", 1)):
            chosen.assert_called_once_with(torch.device("cuda", 1))
