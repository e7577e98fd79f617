import shutil

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.metrics.null_labels import ArgumentRatio
from tests.data import frame, sentence
from tests.runs import corpus_of, evaluate, run_metrics, train

BINS = ["0-2", "3-5", "6-8", "9+"]


def relative_to(baseline):
    metrics = [{"type": "srl_distance"}, {"type": "srl_relative_distance", "baseline": baseline}]
    return {"model.metrics": metrics}


def relative_scores(metrics, prefix=""):
    return [value for key, value in metrics.items() if key.startswith(f"{prefix}relative_")]


@pytest.mark.parametrize(("method", "prefix"), [("mixture", "las_"), ("span_baseline", "")])
def test_the_bins_sum_to_the_overall_counts(method, prefix, archive_of):
    metrics = evaluate(archive_of(method), corpus_of(method, "dev"))
    for count in "correct", "predicted", "gold":
        assert sum(metrics[f"distance_{name}_{count}"] for name in BINS) == metrics[prefix + count]
    assert metrics["distance_3-5_gold"] > 0


@pytest.mark.parametrize(("method", "split"), [("mixture", "train"), ("span_baseline", "dev")])
def test_a_run_relative_to_itself_gives_zeros(method, split, trained):
    archive = trained(method)
    metrics = evaluate(archive, corpus_of(method, split), overrides=relative_to(archive.parent))
    assert relative_scores(metrics) == [0] * 12


def test_the_baseline_travels_in_the_archive(trained, tmp_path):
    baseline = shutil.copy(trained("multitask").with_name("metrics.json"), tmp_path)
    archive = train("mixture", tmp_path / "run", relative_to(baseline) | {"trainer.num_epochs": 2})
    (tmp_path / "metrics.json").unlink()
    metrics = evaluate(archive, corpus_of("mixture", "train"))
    assert metrics["relative_distance_0-2_f1"] == metrics["distance_0-2_f1"] - 1 < 0
    assert relative_scores(metrics) == relative_scores(run_metrics(archive), "best_validation_")
    assert not relative_scores(evaluate(archive, corpus_of("mixture", "dev")))


def test_a_missing_baseline_is_named(tmp_path):
    with pytest.raises(ConfigurationError, match="Cannot read the baseline's metrics"):
        train("mixture", tmp_path / "run", relative_to(tmp_path / "nowhere"))


@pytest.mark.parametrize("arguments", [[], [(1, "ARG1")]])
def test_only_null_labels_raise_a_warning(arguments, caplog):
    metric = ArgumentRatio()
    metric([sentence(2, frame(0, *arguments))], [sentence(2, frame(0, (1, "ARG0")))])
    assert metric.get_metric(reset=True) == {"argument_ratio": len(arguments)}
    assert ("only the null label" in caplog.text) == (not arguments)
