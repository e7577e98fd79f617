import shutil

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from srl_plugins.training.stopping import StepTracker
from tests.data import ROOT
from tests.runs import (
    Loaded,
    config_of,
    corpus_of,
    evaluate,
    kept_logging,
    run_metrics,
    train,
    weights,
)

SHIPPED = ROOT / "training_config/custom/fine_tune.jsonnet"


@pytest.mark.parametrize(("method", "metric"), [("span_joint", "f1"), ("mixture", "las")])
def test_it_starts_where_the_archive_is_and_learns_a_new_role(method, metric, trained, tmp_path):
    start, corpus = shutil.copy(trained(method), tmp_path), tmp_path / "own"
    text = corpus_of(method, "train").read_text()
    corpus.write_text(text.replace("A0", "DOER").replace("hunt.01", "hunt.07"))
    options = {"type": "srl_fine_tuning", "archive": start, "train_data_path": corpus}
    options |= {"validation_data_path": corpus, "trainer.num_epochs": 10}

    still = {"trainer.num_epochs": 1, "trainer.optimizer.lr": 0, "new_layers": True}
    grown, old = (
        weights(train(method, tmp_path / "still", options | still)),
        weights(trained(method)),
    )
    assert any(grown[name].shape != old[name].shape for name in old)
    assert all(grown[name][tuple(map(slice, old[name].shape))].equal(old[name]) for name in old)

    archive = train(method, tmp_path / "run", options)
    (tmp_path / "model.tar.gz").unlink()
    assert evaluate(archive, corpus)[metric] > 0.9
    assert (
        Predictor.from_path(archive).predict("Owls hunt mice.")["verbs"][0]["tags"][0] == "B-DOER"
    )


def test_another_model_is_refused(archive_of, tmp_path):
    options = {"type": "srl_fine_tuning", "archive": archive_of("mixture"), "model.role_dim": 64}
    with pytest.raises(ConfigurationError, match="model is not the archive's"):
        train("mixture", tmp_path / "run", options)


def test_fresh_weights_may_have_other_shapes_and_the_rest_are_kept(trained, tmp_path):
    options = {"type": "srl_fine_tuning", "archive": trained("mixture"), "model.role_dim": 64}
    options |= {"fresh": ["^role_"], "trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
    new, old = weights(train("mixture", tmp_path / "run", options)), weights(trained("mixture"))
    changed = {name.partition(".")[0] for name in old if not new[name].equal(old[name])}
    assert changed == {"role_projection", "role_classifier"}


@pytest.fixture
def starting_from(archive_of, monkeypatch):
    """Sets the shipped config's variables."""

    def start(method, train_path=None):
        monkeypatch.setenv("SRL_ARCHIVE", str(archive_of(method)))
        monkeypatch.setenv("SRL_TRAIN", str(train_path or corpus_of(method, "train")))
        monkeypatch.setenv("SRL_DEV", str(corpus_of(method, "train")))
        return archive_of(method)

    return start


@pytest.mark.parametrize(
    ("method", "metric"), [("span_framed", "f1"), ("exp_hdp", "f1"), ("mixture", "las")]
)
def test_the_model_is_the_archives_and_is_scored_first(
    method, metric, starting_from, tmp_path, capsys
):
    start = starting_from(method)
    overrides = {"trainer.num_epochs": 1, "model.input_dropout": 0.25}
    archive = train(SHIPPED, tmp_path / "run", overrides)
    assert "start trained change" in " ".join(capsys.readouterr().out.split())
    stored = config_of(archive.with_name("config.json"))
    assert stored["model"] == load_archive(start).config["model"].as_dict() | {
        "input_dropout": 0.25
    }
    assert stored["trainer"]["validation_metric"] == f"+{metric}"
    before = evaluate(start, corpus_of(method, "train"))[metric]
    assert run_metrics(archive)[f"start_validation_{metric}"] == pytest.approx(before)
    assert train(SHIPPED, tmp_path / "run", overrides, "--recover").exists()


def test_allennlps_own_function_stores_the_whole_config_too(starting_from, tmp_path):
    starting_from("mixture")
    with kept_logging():
        train_model_from_file(SHIPPED, tmp_path, {"trainer.num_epochs": 1})
    assert Loaded(tmp_path / "model.tar.gz").model.labels


@pytest.mark.parametrize("stage", [{}, {"new_layers": True}, {"fresh": ["^role_classifier"]}])
def test_a_worse_model_is_not_handed_back_but_a_stage_is(stage, starting_from, tmp_path, capsys):
    right = corpus_of("mixture", "train")
    (wrong := tmp_path / "wrong").write_text(
        right.read_text().replace("A0", "DOER").replace("A1", "DONE").replace("mice", "voles")
    )
    start = starting_from("mixture", wrong)
    options = {"trainer.optimizer.lr": 0.03, "data_loader.batch_sampler.max_wordpieces": 24}
    options |= {"trainer.num_epochs": 1, "trainer.learning_rate_scheduler": None}
    options |= {"test_data_path": right, "evaluate_on_test": True}
    archive = train(SHIPPED, tmp_path / "run", options | stage)
    metrics, before, after = run_metrics(archive), Loaded(start).model, Loaded(archive).model
    if stage:
        assert "kept_starting_model" not in metrics and "DOER" in after.labels
        return
    assert "is the starting model" in capsys.readouterr().out
    assert metrics["kept_starting_model"]
    assert metrics["best_validation_las"] < metrics["start_validation_las"]
    assert metrics["test_las"] == pytest.approx(metrics["start_validation_las"])
    assert after.labels == before.labels
    assert all(map(torch.equal, after.state_dict().values(), before.state_dict().values()))


def test_of_equal_epochs_the_later_is_kept_and_patience_still_ends():
    tracker = StepTracker("+f1", 2, lambda: 0, 0, None, None)
    tracker.prefers_later = True
    for score in (0.5, 0.5, 0.4):
        tracker.add_metrics({"f1": score})
    assert tracker.best_epoch == 1 and tracker.should_stop_early()
