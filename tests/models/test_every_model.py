"""What holds for every method."""

import math
import shutil
from dataclasses import replace

import pytest
import torch

from srl_plugins.corpus import Frame, Sentence, read_corpus
from tests.data import FIXTURES, frame
from tests.runs import (
    METHODS,
    SPAN_METHODS,
    Loaded,
    assert_same_predictions,
    corpus_of,
    evaluate,
    run_metrics,
    train,
)

pytestmark = pytest.mark.parametrize("method", METHODS)


def main_metric(method):
    return "f1" if method in SPAN_METHODS else "las"


def sentences_of(method):
    return [*read_corpus(corpus_of(method, "train")), *read_corpus(corpus_of(method, "dev"))]


def test_it_overfits_its_fixture(method, trained):
    # A span model's best weights are chosen on other sentences, so its last ones are scored.
    archive = trained(method)
    last = max(archive.parent.glob("model_state_*.th"), key=lambda path: path.stat().st_mtime)
    metrics = evaluate(archive, corpus_of(method, "train"), "--weights-file", last)
    # ExpHDP learnt from jackknifed trees, and now reads those of its final parsers.
    assert metrics[main_metric(method)] > (0.85 if method in ("exp_hdp", "hybrid_hdp") else 0.95)
    assert metrics["predicate_f1"] == metrics["roleset_accuracy"] == 1


def test_its_archive_scores_as_it_did_in_training(method, trained, tmp_path):
    moved = tmp_path / "moved.tar.gz"
    shutil.copyfile(trained(method), moved)
    metrics = evaluate(moved, corpus_of(method, "dev" if method in SPAN_METHODS else "train"))
    during = run_metrics(trained(method))
    for name in main_metric(method), "predicate_f1", "distance_0-2_f1":
        assert metrics[name] == during[f"best_validation_{name}"]


@pytest.mark.parametrize("given", [True, False], ids=["given predicates", "end to end"])
def test_a_batch_equals_single_predictions(method, given, trained):
    loaded = Loaded(trained(method))
    sentences = [*sentences_of(method), Sentence(("I", "go")), Sentence(("走",))]
    sentences = sentences if given else [Sentence(s.words) for s in sentences]
    long = Sentence(("Birds", "sing", ",", "and") * 50, (Frame(1),))
    together = loaded.model.predict(**loaded.tensors([*sentences, long]), precision="float32")
    assert any(f.arguments for s in together for f in s.frames)
    assert_same_predictions(together[:-1], [loaded.predict([s])[0] for s in sentences])


def test_only_words_and_predicate_positions_reach_a_prediction(method, trained, tmp_path):
    spans = method in SPAN_METHODS
    lines = []
    for row in map(str.split, corpus_of(method, "dev").read_text().splitlines()):
        if row and spans:
            row = [row[0], "-", "*", "*", "-", "-" if row[5] == "-" else "x", *"*" * len(row[6:])]
        elif row:
            row = [*row[:2], *"_" * 10, row[12], "_"]
        lines.append(" ".join(row))
    (tmp_path / "blank").write_text("\n".join(lines))
    loaded = Loaded(trained(method))
    full, blank = (list(read_corpus(p)) for p in (corpus_of(method, "dev"), tmp_path / "blank"))
    assert not any(s.tree or f.roleset or f.arguments for s in blank for f in s.frames)
    # `forward` is what `evaluate` calls, with the gold annotation in hand.
    assert_same_predictions(loaded.forward(full)["predictions"], loaded.predict(blank), 1e-6)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_awkward_training_batches_give_finite_gradients(method, precision, trained):
    loaded = Loaded(trained(method), {"model.precision": precision})
    words = ("Ines", "\u200b", "painted", "\u00ad", "", "the", "gate")
    odd = Sentence(words, (frame(2, (0, "ARG0"), (6, "unseen"), roleset="paint.09"),), True)
    (no_predicate,) = (s for s in sentences_of(method) if s.words[0] == "Chapter")
    loaded.model.train()
    for batch in [odd], [no_predicate], [replace(odd, labelled=False)]:
        loaded.forward(batch)["loss"].backward()
        gradients = [p.grad for p in loaded.model.parameters() if p.grad is not None]
        assert gradients
        assert all(gradient.isfinite().all() for gradient in gradients)


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_it_trains_evaluates_and_predicts_on_cuda(method, precision, tmp_path):
    from allennlp.predictors import Predictor

    archive = train(method, tmp_path / "run", {"model.precision": precision}, device=0)
    assert torch.cuda.max_memory_allocated() > 0
    on_gpu, on_cpu = (evaluate(archive, corpus_of(method, "train"), device=d) for d in (0, -1))
    assert on_gpu[main_metric(method)] > 0.7
    assert on_gpu[main_metric(method)] == pytest.approx(on_cpu[main_metric(method)], abs=0.05)
    predictor = Predictor.from_path(archive, cuda_device=0)
    lines = (FIXTURES / "sentences.jsonl").read_text().splitlines()
    sold, hunt, _ = predictor.predict_batch_json(map(predictor.load_line, lines))
    assert [verb["verb"] for verb in sold["verbs"] + hunt["verbs"]] == ["sold", "hunt"]
    assert all(math.isfinite(argument["score"]) for argument in hunt["verbs"][0]["arguments"])
