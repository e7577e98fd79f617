"""What only a GPU's real kernels can show. `test_devices.py` has what a stand-in can."""

import copy
import warnings
from dataclasses import replace

import pytest
import torch

from srl_plugins import analysis
from srl_plugins.corpus import Sentence, read_corpus
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.modules.encoders.highway_bilstm import HighwayBiLstm
from srl_plugins.modules.inference.precision import computing_in
from tests.runs import (
    METHODS,
    Loaded,
    assert_same_predictions,
    corpus_of,
    most_waits,
)

pytestmark = pytest.mark.gpu


def loaded_with_sentences(method, archive_of):
    ready = method == "srl://en"
    corpus = read_corpus(corpus_of("span_framed" if ready else method, "dev"))
    return Loaded(method if ready else archive_of(method)), [Sentence(s.words) for s in corpus]


@pytest.mark.parametrize("method", [*METHODS, "srl://en"])
def test_float32_gives_the_cpus_labels_in_few_waits(method, archive_of):
    loaded, sentences = loaded_with_sentences(method, archive_of)
    expected = loaded.predict(sentences)
    loaded.model.cuda(0)
    assert_same_predictions(loaded.predict(sentences), expected)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.cuda.set_sync_debug_mode("warn")
        try:
            loaded.predict(sentences)
        finally:
            torch.cuda.set_sync_debug_mode("default")
    waits = [f"{w.filename}:{w.lineno}" for w in caught if "called a synchro" in str(w.message)]
    assert 1 <= len(waits) <= most_waits(method), waits


def test_the_ready_model_in_bfloat16_agrees_with_float32(archive_of):
    loaded, sentences = loaded_with_sentences("srl://en", archive_of)
    expected = loaded.predict(sentences)
    found = predict_sentences(loaded.model.cuda(0), loaded.reader, sentences, "bfloat16")
    assert analysis.score(expected, list(found))["f1"] > 0.95


def test_the_highway_lstm_has_the_cpus_outputs_and_gradients():
    torch.manual_seed(0)
    on_cpu = HighwayBiLstm(20, 32, dropout=0.0)
    inputs, mask = torch.randn(3, 9, 20), torch.arange(9) < torch.tensor([[9], [4], [1]])
    results = []
    for encoder in on_cpu, copy.deepcopy(on_cpu).cuda(0):
        device = next(encoder.parameters()).device
        with computing_in("float32", device):
            outputs = encoder(inputs.to(device), mask.to(device))[mask]
        outputs.square().sum().backward()
        results.append([outputs, *(weight.grad for weight in encoder.parameters())])
    torch.testing.assert_close(*results, check_device=False, atol=1e-5, rtol=1e-4)


def test_a_batch_that_exhausts_the_memory_is_halved(archive_of):
    loaded, sentences = loaded_with_sentences("srl://en", archive_of)
    sentences = [replace(s, words=s.words * 6) for s in sentences] * 100
    loaded.model.cuda(0)
    expected = loaded.predict(sentences)
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 150e6
    failures = torch.cuda.memory_stats()["num_ooms"]
    total = torch.cuda.get_device_properties(0).total_memory
    torch.cuda.set_per_process_memory_fraction(allowed / total)
    try:
        found = loaded.predict(sentences)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures
    assert_same_predictions(found, expected)
