"""A small file of scores for each finished run. The tables need nothing else."""

import json
from collections import defaultdict
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from allennlp.common.plugins import import_plugins
from allennlp.models import load_archive

from srl_plugins import analysis
from srl_plugins.analysis.alignment import align
from srl_plugins.analysis.comparison import sentence_counts
from srl_plugins.corpus import read_corpus
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.experiments.recipe import Recipe
from srl_plugins.experiments.schedule import run_experiment
from srl_plugins.models.dependency.mixture import MixtureModel

Record = dict[str, Any]

RECIPES = {path.stem: path for path in sorted(Path(__file__).parent.glob("recipes/*.jsonnet"))}
RECORDS = Path(__file__).parent / "records"
CHEN_RECIPES = {"en": "chen", "es": "chen_spanish"}


def record_missing_runs(name: str, folder: Path) -> None:
    import_plugins()
    recipe = Recipe.from_file(RECIPES[name])
    for system, _, seed in recipe.runs():
        if not (path := RECORDS / f"{system}-seed{seed}.json").exists():
            one = replace(recipe, systems={system: recipe.systems[system]}, baseline=None)
            record = {"system": system, "seed": seed} | _record(replace(one, seeds=[seed]), folder)
            _write(path, record)


def record_hop_information(language: str) -> None:
    """Of the gold trees of the corpus that Chen et al.'s systems train on."""
    if not (path := _hop_information_file(language)).exists():
        config = next(iter(Recipe.from_file(RECIPES[CHEN_RECIPES[language]]).systems.values()))
        _write(path, analysis.hop_information(read_location(config["train_data_path"])))


def read_hop_information(language: str) -> list[Record]:
    """Each pattern's `up`, `down` and `gain`."""
    return json.loads(_hop_information_file(language).read_text(encoding="utf-8"))["patterns"]


def read_records() -> dict[str, list[Record]]:
    """Each system's runs, by seed."""
    runs = defaultdict(list)
    for path in sorted(RECORDS.glob("*-seed*.json")):
        record = json.loads(path.read_text(encoding="utf-8"))
        runs[record["system"]].append(record)
    return dict(runs)


def _hop_information_file(language: str) -> Path:
    return RECORDS / f"hop-information-{language}.json"


def _write(path: Path, record: Record) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(record) + "\n", encoding="utf-8")


def _record(recipe: Recipe, folder: Path) -> Record:
    """Of a recipe with one run."""
    (run,) = run_experiment(recipe, folder)["runs"]
    if "error" in run:
        raise SystemExit(f"{run['folder']}: {run['error']}")
    metrics = json.loads(Path(run["folder"], "metrics.json").read_text(encoding="utf-8"))
    record = {
        "best_epoch": metrics["best_epoch"] + 1,
        "dev_parser_uas": metrics.get("best_validation_parser_uas"),
    }
    for test, location in recipe.tests.items():
        gold, found = list(read_location(location)), list(read_corpus(run["predictions"][test]))
        scores = analysis.score(gold, found)
        record[test] = scores["arguments"] | {"distances": scores["distances"]}
        record[test]["sentences"] = list(
            map(astuple, sentence_counts(align(gold, found), "arguments"))
        )
        if scores["kind"] == "span":
            record[test]["overlap"] = scores["overlap"]
            record[test]["oracle"] = analysis.oracle_corrections(gold, found)
    model = load_archive(Path(run["folder"], "model.tar.gz")).model
    if type(model) is MixtureModel:
        record["patterns"] = model.component_table()
    return record
