"""The tables and plots of the page, each from the records of some systems."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from more_itertools import map_reduce

from claims.records import CHEN_RECIPES, Record, read_hop_information
from claims.verdicts import SPLITS, Lead, error_costs, randomisation_p
from srl_plugins.reports import plots
from srl_plugins.reports.rendering import Table, percent

Runs = dict[str, list[Record]]
"""Each system's records. The first system is the one that the others are compared with."""

_SHOWN_PATTERNS = 5


def lead_text(lead: Lead) -> str:
    return f"{percent(lead.mean, '+')} ({percent(lead.low, '+')} to {percent(lead.high, '+')})"


def pattern_name(pattern: Record) -> str:
    return f"({pattern['up']},{pattern['down']})"


def pattern_groups(run: Record) -> list[list[str]]:
    """The hop patterns that have the same main component in a mixture, the fewest first."""
    return sorted(
        map_reduce(run["patterns"], itemgetter("component"), pattern_name).values(), key=len
    )


def _scores(runs: Runs, plot: Path) -> Iterator[Table | str]:
    baseline, rows = next(iter(runs.values())), []
    for name, own in runs.items():
        rows.append([name])
        for split in SPLITS:
            gain = "" if own is baseline else _gain(own, baseline, split)
            rows[-1] += [_mean_and_spread([run[split]["f1"] for run in own]), gain]
    yield Table("Scores", ["system", "dev F1", "difference", "test F1", "difference"], rows)


def _convergence(runs: Runs, plot: Path) -> Iterator[Table | str]:
    rows = [
        [
            name,
            max(run["best_epoch"] for run in own),
            _mean_and_spread([r["dev"]["f1"] for r in own]),
        ]
        for name, own in runs.items()
    ]
    yield Table("Longer training", ["system", "best epoch", "dev F1"], rows)


def _mean_and_spread(scores: list[float]) -> str:
    spread = f" ± {percent(stdev(scores))}" if len(scores) > 1 else ""
    return percent(fmean(scores)) + spread


def _gain(runs: list[Record], baseline: list[Record], split: str) -> str:
    """The difference in mean F1, with the interval and the p that the records allow."""
    if min(len(runs), len(baseline)) < 2:
        ours, theirs = (fmean(run[split]["f1"] for run in own) for own in (runs, baseline))
        return percent(ours - theirs, "+")
    text = lead_text(Lead.of(runs, baseline, split))
    if (p := randomisation_p(runs, baseline, split)) is None:
        return text
    return f"{text}, p {'< 0.001' if p < 0.001 else f'= {p:.3f}'}"


def _distances(runs: Runs, plot: Path) -> Iterator[Table | str]:
    yield _parts("Test F1 by distance in words", runs, lambda scores: _f1s(scores["distances"]))
    means = _means(runs, "distances")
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
    yield _parts("Test F1 that is lost to each kind of error", runs, error_costs)
    yield _parts("Test F1 with credit for overlap", runs, lambda scores: _f1s(scores["overlap"]))
    plots.plot_oracle({"systems": _means(runs, "oracle")}, plot)
    yield _image("Oracle corrections on the test set", plot)


def _f1s(parts: Record) -> dict[str, float]:
    return {name: part["f1"] for name, part in parts.items()}


def _components(runs: Runs, plot: Path) -> Iterator[Table | str]:
    yield _information()
    rows = []
    for name, own in runs.items():
        groupings = map_reduce(own, _grouping, lambda run: str(run["seed"]), ", ".join)
        rows += [[name, seeds, grouping] for grouping, seeds in groupings.items()]
    headers = ["system", "seeds", "patterns with one main component"]
    yield Table("The mixture's groups of (up, down) patterns", headers, rows, names=3)


def _information() -> Table:
    gains = {
        language: {pattern_name(own): own["gain"] for own in read_hop_information(language)}
        for language in CHEN_RECIPES
    }
    names = sorted(gains["en"], key=lambda name: -max(own[name] for own in gains.values()))
    shown = names[:_SHOWN_PATTERNS]
    rows = [[language, *(f"{own[name]:.4f}" for name in shown)] for language, own in gains.items()]
    return Table(
        "Bits that a pattern tells about the role, in training", ["language", *shown], rows
    )


def _grouping(run: Record) -> str:
    *small, largest = pattern_groups(run)
    return "; ".join([*map(" ".join, small), f"the other {len(largest)}" if small else "all"])


def _parts(title: str, runs: Runs, figures: Callable[[Record], dict[str, float]]) -> Table:
    """A column for each of the `figures` that a run's test scores give."""
    seeds = {name: [figures(run["test"]) for run in own] for name, own in runs.items()}
    columns = list(next(iter(seeds.values()))[0])
    rows = [
        [name, *(_mean_and_spread([seed[column] for seed in own]) for column in columns)]
        for name, own in seeds.items()
    ]
    return Table(title, ["system", *columns], rows)


def _means(runs: Runs, key: str) -> dict[str, Any]:
    def mean(values: list[Any]) -> Any:
        if isinstance(values[0], dict):
            return {name: mean([value[name] for value in values]) for name in values[0]}
        return fmean(values)

    return {name: mean([run["test"][key] for run in own]) for name, own in runs.items()}


def _image(title: str, plot: Path) -> str:
    return f"![{title}]({plot.parent.name}/{plot.name})"


KINDS: dict[str, Callable[[Runs, Path], Iterator[Table | str]]] = {
    "scores": _scores,
    "convergence": _convergence,
    "distances": _distances,
    "boundaries": _boundaries,
    "components": _components,
}
