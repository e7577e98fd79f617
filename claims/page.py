"""Fills each `<!-- KIND: BASELINE SYSTEM... -->` to `<!-- end -->` of the page from the records.

It also sets the verdict that follows each `<!-- claim SYSTEM beats SYSTEM...; ... -->`.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from more_itertools import map_reduce
from scipy.stats import ttest_ind

from claims.records import HOP_INFORMATION, Record, read_records
from claims.verdicts import SPLITS as _SPLITS
from claims.verdicts import named_runs, randomisation_p, verdict
from srl_plugins.reports import plots
from srl_plugins.reports.rendering import Table, percent

PAGE = Path(__file__).parents[1] / "docs/claims.md"
_BLOCK = re.compile(r"(<!-- (\w+): ([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_VERDICT = re.compile(r"(<!-- claim (.+?) -->)\*\*[\w ]+\.\*\*")

Runs = dict[str, list[Record]]
"""Each system's records. The first system is the one that the others are compared with."""


def rebuild_page() -> None:
    folder = PAGE.parent / "plots"
    text = filled(PAGE.read_text(encoding="utf-8"), read_records(), folder)
    PAGE.write_text(text, encoding="utf-8")
    for plot in folder.glob("claims-*.svg"):
        if plot.name not in text:
            plot.unlink()


def filled(text: str, records: Runs, folder: Path) -> str:
    def fill(block: re.Match[str]) -> str:
        start, kind, names, end = block.group(1, 2, 3, 4)
        systems = names.split()
        missing = [name for name in systems if name not in records]
        runs = {name: records[name] for name in systems if name in records}
        plot = folder / f"claims-{kind}-{systems[0]}-{systems[-1]}.svg"
        parts = list(_KINDS[kind](runs, plot)) if systems[0] in runs and len(runs) > 1 else []
        if missing:
            parts.append(f"Not run: {', '.join(f'`{name}`' for name in missing)}.")
        shown = (part if isinstance(part, str) else part.render("markdown") for part in parts)
        return start + "".join(f"{part}\n\n" for part in shown) + end

    def judge(claim: re.Match[str]) -> str:
        named = (own.split(" beats ") for own in claim[2].split("; "))
        pairs = (
            (named_runs(better, records), named_runs(other, records))
            for better, others in named
            for other in others.split()
        )
        return f"{claim[1]}**{verdict(pairs)}.**"

    return _VERDICT.sub(judge, _BLOCK.sub(fill, text))


def _scores(runs: Runs, plot: Path) -> Iterator[Table | str]:
    f1s = {name: {s: [run[s]["f1"] for run in own] for s in _SPLITS} for name, own in runs.items()}
    baseline = next(iter(f1s))
    rows = []
    for name, records in runs.items():
        row = [name]
        for split in _SPLITS:
            gain = "" if name == baseline else _gain(records, runs[baseline], split)
            row += [_mean_and_spread(f1s[name][split]), gain]
        means = (fmean(run["test"][key] for run in records) for key in ("precision", "recall"))
        rows.append([*row, *map(percent, means)])
    headers = ["system", "dev F1", "difference", "test F1", "difference", "test P", "test R"]
    yield Table("Scores", headers, rows)
    systems = [{"name": name, "runs": dict(enumerate(own["test"]))} for name, own in f1s.items()]
    kind = "span" if "oracle" in runs[baseline][0]["test"] else "dependency"
    plots.plot_seeds({"kind": kind, "metric": "arguments", "systems": systems}, plot)
    yield _image("Each run's test score", plot)


def _mean_and_spread(scores: list[float]) -> str:
    spread = f" ± {percent(stdev(scores))}" if len(scores) > 1 else ""
    return percent(fmean(scores)) + spread


def _gain(runs: list[Record], baseline: list[Record], split: str) -> str:
    """The difference in mean F1, with the p of each test that the records allow."""
    scores, others = ([run[split]["f1"] for run in side] for side in (runs, baseline))
    paired = _p_text(randomisation_p(runs, baseline, split))
    p = "; ".join(filter(None, [_welchs_p(scores, others), paired and f"sentences {paired}"]))
    return percent(fmean(scores) - fmean(others), "+") + (p and f" ({p})")


def _welchs_p(scores: list[float], baseline: list[float]) -> str:
    """Empty unless both have several seeds."""
    if min(len(scores), len(baseline)) < 2:
        return ""
    return _p_text(ttest_ind(scores, baseline, equal_var=False).pvalue)


def _p_text(p: float | None) -> str:
    return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _distances(runs: Runs, plot: Path) -> Iterator[Table | str]:
    yield _parts("F1 by distance in words", runs, partial(_f1s, "distances"))
    means = _means(runs, "test", "distances")
    baseline = next(iter(means.values()))
    systems = [
        {
            "name": name,
            "distances": own,
            "relative_distances": {
                span: {key: own[span][key] - value for key, value in scores.items()}
                for span, scores in baseline.items()
            },
        }
        for name, own in means.items()
    ]
    plots.plot_relative_distances({"systems": systems}, plot)
    yield _image("Relative test scores by distance", plot)


def _boundaries(runs: Runs, plot: Path) -> Iterator[Table | str]:
    yield _parts("F1 with credit for overlap", runs, partial(_f1s, "overlap"))
    yield _parts("F1 that each oracle correction adds", runs, _correction_gains)
    plots.plot_oracle({"systems": _means(runs, "test", "oracle")}, plot)
    yield _image("Oracle corrections on the test set", plot)


def _f1s(key: str, scores: Record) -> dict[str, float]:
    return {name: part["f1"] for name, part in scores[key].items()}


def _correction_gains(scores: Record) -> dict[str, float]:
    """A correction's gain is what its kind of error costs."""
    steps = _f1s("oracle", scores)
    return {step: steps[step] - steps[previous] for previous, step in pairwise(steps)}


def _components(runs: Runs, plot: Path) -> Iterator[Table | str]:
    information = json.loads(HOP_INFORMATION.read_text(encoding="utf-8"))
    plots.plot_hop_information(information, plot)
    yield _image("What each hop pattern tells about the role, in the training set", plot)
    rows = [
        [name, run["seed"], *_groups(run["patterns"])] for name, own in runs.items() for run in own
    ]
    headers = ["system", "seed", "patterns with one main component", "components used"]
    yield Table("The mixture's groups of (up, down) patterns", headers, rows, names=3)


def _groups(patterns: list[Record]) -> tuple[str, int]:
    groups = map_reduce(patterns, itemgetter("component"), "({0[up]},{0[down]})".format)
    *small, largest = sorted(groups.values(), key=len)
    rest = f"the other {len(largest)}" if small else "all"
    return "; ".join([*map(" ".join, small), rest]), len(groups)


def _parts(title: str, runs: Runs, figures: Callable[[Record], dict[str, float]]) -> Table:
    """A column for each of the `figures` that a run's test scores give."""

    def columns(name: str) -> dict[str, list[float]]:
        seeds = [figures(run["test"]) for run in runs[name]]
        return {column: [seed[column] for seed in seeds] for column in seeds[0]}

    against = columns(baseline := next(iter(runs)))
    rows = []
    for name in runs:
        rows.append([name])
        for column, scores in columns(name).items():
            p = _welchs_p(scores, against[column]) if name != baseline else ""
            rows[-1].append(_mean_and_spread(scores) + (f" ({p})" if p else ""))
    headers = ["system", *(column.replace("_", " ") for column in against)]
    return Table(f"Test {title}", headers, rows)


def _means(runs: Runs, split: str, key: str) -> dict[str, Any]:
    def mean(values: list[Any]) -> Any:
        if isinstance(values[0], dict):
            return {name: mean([value[name] for value in values]) for name in values[0]}
        return fmean(values)

    return {name: mean([run[split][key] for run in own]) for name, own in runs.items()}


def _image(title: str, plot: Path) -> str:
    return f"![{title}]({plot.parent.name}/{plot.name})"


_KINDS: dict[str, Callable[[Runs, Path], Iterator[Table | str]]] = {
    "scores": _scores,
    "distances": _distances,
    "boundaries": _boundaries,
    "components": _components,
}
