"""An experiment's tables, and the files that hold its results."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from srl_plugins.reports import plots
from srl_plugins.reports.rendering import Table, percent, render_tables
from srl_plugins.reports.score_tables import Result, comparison_tables, metric_name


def experiment_tables(result: Result) -> Iterator[Table]:
    comparisons = result["comparisons"]
    if len(comparisons) > 1:
        cells: dict[str, dict[str, str]] = defaultdict(dict)
        for comparison in comparisons:
            for system in comparison["systems"]:
                spread = percent(system["standard_deviation"])
                mean = percent(system["mean"]) + (spread and f" ± {spread}")
                cells[system["name"]][_name(comparison)] = mean
        columns = list(map(_name, comparisons))
        rows = [[name, *(own.get(c, "") for c in columns)] for name, own in cells.items()]
        yield Table(f"Mean {metric_name(comparisons[0])}", ["system", *columns], rows)
    for comparison in comparisons:
        for table in comparison_tables(comparison):
            yield replace(table, title=f"{_name(comparison)}: {table.title}")
    failed = [
        [Path(run["folder"]).name, _summary(run["error"])]
        for run in result["runs"]
        if "error" in run
    ]
    yield Table("Failed runs", ["run", "error"], failed, names=2)


def save_results(result: Result, folder: Path) -> None:
    (folder / "results.json").write_text(json.dumps(result, indent=2), encoding="utf-8")
    for suffix, style in ("md", "markdown"), ("tex", "latex"):
        text = render_tables(experiment_tables(result), style)
        (folder / f"results.{suffix}").write_text(text, encoding="utf-8")
    for comparison in result["comparisons"]:
        stem = f"{comparison['test']}-{comparison['size'] or 'all'}"
        plots.plot_seeds(comparison, folder / f"{stem}-seeds.svg")
        if len(comparison["systems"]) > 1:
            plots.plot_relative_distances(comparison, folder / f"{stem}-distances.svg")
        if comparison["kind"] == "span":
            plots.plot_overlap(comparison, folder / f"{stem}-overlap.svg")


def _summary(error: str) -> str:
    """On one line, and without a traceback's frames, which `results.json` and the log have."""
    return " ".join(re.sub(r"Traceback .*\n(  .*\n)*", "", error).split())


def _name(comparison: Result) -> str:
    size = comparison["size"]
    return comparison["test"] + (f", trained on {size:,}" if size else "")
