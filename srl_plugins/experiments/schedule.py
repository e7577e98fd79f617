"""Doing whatever an experiment still lacks, and comparing what it has."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError
from filelock import FileLock, Timeout

from srl_plugins.analysis import compare
from srl_plugins.corpus import read_corpus
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.experiments.recipe import Recipe
from srl_plugins.experiments.run import Run, RunError

logger = logging.getLogger(__name__)


def run_experiment(recipe: Recipe, folder: Path, packages: Sequence[str] = ()) -> dict[str, Any]:
    """`runs` says how each run ended; `comparisons` has one for each test set and size.

    `packages` are those of `--include-package`.
    """
    folder = folder.resolve()
    reader = recipe.systems[recipe.names[0]]["dataset_reader"]
    gold = {t: list(read_location(at, reader.get("encoding"))) for t, at in recipe.tests.items()}
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            runs = _do_runs(recipe, folder / "runs", packages)
    except Timeout:
        raise ConfigurationError(f"Another experiment is running in {folder}.") from None

    comparisons = []
    for test, size in product(recipe.tests, recipe.sizes):
        outputs: dict[str, dict[str, Any]] = defaultdict(dict)
        for run in runs:
            if run["size"] == size and test in run["predictions"]:
                outputs[run["system"]][f"seed {run['seed']}"] = read_corpus(
                    run["predictions"][test]
                )
        if systems := {name: outputs[name] for name in recipe.names if name in outputs}:
            comparison = compare(gold[test], systems, recipe.metric)
            comparisons.append({"test": test, "size": size} | comparison)
    return {"runs": runs, "comparisons": comparisons}


def _do_runs(recipe: Recipe, root: Path, packages: Sequence[str]) -> list[dict[str, Any]]:
    planned, records = list(recipe.runs()), []
    for number, (system, size, seed) in enumerate(planned, start=1):
        name = f"{system}-{size or 'all'}-seed{seed}"
        run = Run(root, name, recipe.config(system, size, seed), packages)
        progress = f"Run {number} of {len(planned)}, {name}"
        record = {"system": system, "size": size, "seed": seed, "folder": str(run.folder)}
        records.append(record | _complete(run, recipe.tests, progress))
    return records


def _complete(run: Run, tests: dict[str, Any], progress: str) -> dict[str, Any]:
    status, predictions = "skipped", {}
    try:
        if not run.archive.exists():
            if changed := run.changes():
                logger.info("%s: an earlier run is stale, by its %s", progress, ", ".join(changed))
            logger.info("%s: training; its log is %s", progress, run.log)
            run.train()
        for test, location in tests.items():
            if not run.output(test, location, "json").exists():
                logger.info("%s: evaluating on %s", progress, test)
                run.evaluate(test, location)
                status = "done"
            predictions[test] = str(run.output(test, location, "predictions"))
    except RunError as error:
        logger.error("%s failed; its log is %s. %s", progress, run.log, error)
        return {"status": "failed", "error": str(error), "predictions": predictions}
    logger.info("%s: %s", progress, "finished earlier" if status == "skipped" else status)
    return {"status": status, "predictions": predictions}
