import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model

from srl_plugins.experiments.recipe import Recipe
from srl_plugins.experiments.schedule import run_experiment
from tests.data import FIXTURES
from tests.runs import allennlp, config_of

TRAIN, DEV = (str(FIXTURES / f"dependency/{split}.conll09") for split in ("train", "dev"))


def system(method, **overrides):
    return config_of(method, {"trainer.num_epochs": 6, "trainer.cuda_device": -1} | overrides)


@pytest.fixture
def commands(monkeypatch):
    """Runs an experiment's commands in this process, and lists them."""
    names = []

    def call(command, stdout, **_):
        names.append(command[3])
        try:
            allennlp(*command[3:])
        except ConfigurationError as error:
            print(error, file=stdout)
            return 1
        return 0

    monkeypatch.setattr("srl_plugins.experiments.run.subprocess.call", call)
    return names


def test_configs_by_seeds_by_sizes_with_a_failing_one(commands, tmp_path):
    systems = {name: system(name) for name in ("mixture", "transformer")}
    systems["broken"] = system("mixture", **{"model.components": 0})
    recipe = {"systems": systems, "baseline": "transformer", "seeds": [1, 2], "sizes": [4, None]}
    (tmp_path / "r.json").write_text(json.dumps(recipe | {"tests": {"seen": TRAIN, "dev": DEV}}))
    with pytest.raises(SystemExit, match="4 of 12 runs failed"):
        allennlp("srl-experiment", tmp_path / "r.json", "-s", tmp_path / "out")
    assert (commands.count("train"), commands.count("evaluate")) == (12, 16)

    result = json.loads((tmp_path / "out/results.json").read_text())
    small, whole, *_ = (own for own in result["comparisons"] if own["test"] == "seen")
    assert [own["name"] for own in whole["systems"]] == ["transformer", "mixture"]
    assert whole["systems"][0]["mean"] > small["systems"][0]["mean"]
    assert len(set(whole["systems"][0]["runs"].values())) == 2
    assert small["systems"][0]["gold"] == whole["systems"][0]["gold"]
    assert "components must be 1 or more" in (tmp_path / "out/results.md").read_text()
    assert (tmp_path / "out/dev-4-seeds.svg").exists()


def test_only_what_changed_is_done_again(commands, tmp_path):
    corpus, test = (Path(shutil.copy(name, tmp_path)) for name in (TRAIN, DEV))

    def run(epochs=1):
        commands.clear()
        config = system(
            "transformer", train_data_path=str(corpus), **{"trainer.num_epochs": epochs}
        )
        run_experiment(Recipe({"a": config}, {"dev": str(test)}), tmp_path / "out")
        return commands

    assert run() == ["train", "evaluate"]
    corpus.touch()
    assert run() == []
    test.write_text(test.read_text().replace("Tom", "Tim"))
    assert run() == ["evaluate"]
    corpus.write_text(corpus.read_text().replace("Owls", "Cats"))
    assert run() == run(epochs=2) == ["train", "evaluate"]


@pytest.mark.slow
def test_a_killed_experiment_finishes_without_repeating_a_run(tmp_path):
    systems = {"a": system("transformer"), "b": system("mixture", **{"trainer.num_epochs": 30})}
    (tmp_path / "r.json").write_text(json.dumps({"systems": systems, "tests": {"seen": TRAIN}}))
    command = [sys.executable, "-m", "allennlp", "srl-experiment", "r.json", "-s", "out", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as process:
        while not any(tmp_path.glob("out/runs/b-*/training/metrics_epoch_2.json")):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
    (finished,) = tmp_path.glob("out/runs/*/model.tar.gz")
    written = finished.stat().st_mtime_ns

    result = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert [run["status"] for run in result["runs"]] == ["skipped", "done"]
    assert finished.stat().st_mtime_ns == written
    log = Path(result["runs"][1]["folder"], "log.txt").read_text()
    assert (log.count("Epoch 0/29"), log.count("Epoch 29/29")) == (1, 1)
    assert result["comparisons"][0]["systems"][1]["f1"] > 0.95


def test_the_test_sets_are_kept_from_parsers():
    recipe = Recipe({"a": config_of("hybrid_hdp")}, {"test": "somewhere"})
    assert "somewhere" in recipe.config("a", None, 1)["held_out"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": [1]}, "may have baseline, seeds"),
        ({"seeds": [1, 1]}, "different integers"),
        ({"sizes": [0]}, "positive"),
        ({"baseline": "b"}, "choose from a"),
        ({"tests": {"../up": DEV}}, "names of letters"),
        ({"tests": {"dev": "nowhere"}}, "no such file"),
        ({"systems": {"a": "a.jsonnet"}}, "import"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_run(change, message, tmp_path):
    recipe = {"systems": {"a": system("transformer")}, "tests": {"dev": DEV}} | change
    (tmp_path / "r.json").write_text(json.dumps(recipe))
    with pytest.raises(ConfigurationError, match=message):
        allennlp("srl-experiment", tmp_path / "r.json", "-s", tmp_path / "out")
    assert not (tmp_path / "out").exists()


OWN_MODEL = """from allennlp.models import Model
from srl_plugins.models.dependency import TransformerModel
from own_helper import NAME

@Model.register(NAME.value, exist_ok=True)
class Own(TransformerModel):
    pass
"""


def test_another_packages_model_runs_compares_and_goes_stale(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(Model._registry, Model, dict(Model._registry[Model]))
    (tmp_path / "own_srl").mkdir()
    (tmp_path / "own_srl/__init__.py").write_text(OWN_MODEL)
    (tmp_path / "own_helper.py").write_text("class NAME:\n    value = 'own'\n")
    recipe = {"systems": {"own": system("transformer", **{"model.type": "own"})}}
    (tmp_path / "r.json").write_text(json.dumps(recipe | {"tests": {"dev": DEV}}))

    def printed(*arguments):
        allennlp(*arguments, "--include-package", "own_srl", "--json")
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    def statuses(*options):
        return [
            run["status"]
            for run in printed("srl-experiment", "r.json", "-s", "out", *options)["runs"]
        ]

    assert statuses() == ["done"]  # in a process of its own
    run_here = lambda command, **_: allennlp(*command[3:]) or 0  # noqa: E731
    monkeypatch.setattr("srl_plugins.experiments.run.subprocess.call", run_here)
    assert statuses("-o", '{"seeds": [1, 2]}') == ["skipped", "done"]
    (first,) = tmp_path.glob("out/runs/*seed1*")
    record = json.loads((first / "record.json").read_text())
    assert {"own_srl", "own_helper", "srl_plugins"} == record["code"].keys()
    assert Path(TRAIN) in map(Path, record["data"]) and "torch" in record["versions"]

    due = json.loads(next(first.glob("dev-*.json")).read_text())["semantic_f1"]
    shutil.copytree(first, "bare", ignore=shutil.ignore_patterns("dev-*"))
    bare, seeds = printed("srl-compare", DEV, "bare", "own=out/runs/own-*")["systems"]
    assert bare["f1"] == seeds["runs"][first.name] == pytest.approx(due)
    assert len(seeds["runs"]) == 2

    for edited in "own_srl/__init__.py", "own_helper.py":
        with Path(edited).open("a") as file:
            file.write("CHANGED = True\n")
        assert statuses() == ["done"]
    with pytest.raises(ConfigurationError, match="differ in their code"):
        printed("srl-compare", DEV, "bare", "out/runs")


def test_a_long_error_is_kept_whole(tmp_path, monkeypatch):
    error = "allennlp: error: the cause\n" + "and its details " * 40 + "end"

    def fail(_command, stdout, **_):
        print("an earlier line", error, sep="\n", file=stdout)
        return 1

    monkeypatch.setattr("srl_plugins.experiments.run.subprocess.call", fail)
    (run,) = run_experiment(Recipe({"a": system("transformer")}, {"dev": DEV}), tmp_path)["runs"]
    assert run["error"] == f"train ended with status 1: {error}"
