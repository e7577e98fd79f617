"""The papers' plots. Shades, markers and hatching tell series apart, so none needs colour."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle, product
from pathlib import Path
from typing import Any

import numpy

from srl_plugins.analysis.errors import NO_ROLE
from srl_plugins.corpus import CorpusError
from srl_plugins.reports.score_tables import Result, metric_name

SUFFIXES = (".svg", ".pdf", ".png")

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name may hold $
    "svg.fonttype": "none",
    "svg.hashsalt": "srl_plugins",
    "savefig.dpi": 200,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
}
_SHADES = ("white", "0.75", "0.45")
_HATCHES = ("", "///", "...", "xxx", "\\\\\\")
_MEASURES = {"f1": "F1", "precision": "precision", "recall": "recall"}
_DISTANCE = "distance from the predicate, in words"
_CONFUSED_ROLES = 12


def plot_distances(result: Result, path: Path) -> None:
    """A score's precision, recall and F1 in each distance bin."""
    bins = result["distances"]
    series = {label: [own[key] for own in bins.values()] for key, label in _MEASURES.items()}
    with _axes(path) as (axes,):
        _legend(axes, _bars(axes, list(bins), series))
        axes.set(xlabel=_DISTANCE, ylabel="score of arguments, %")


def plot_relative_distances(result: Result, path: Path) -> None:
    """Chen et al., figure 6."""
    baseline, *systems = result["systems"]
    with _axes(path, columns=3) as panels:
        for axes, (key, label) in zip(panels, _MEASURES.items(), strict=True):
            series = {
                s["name"]: [b[key] for b in s["relative_distances"].values()] for s in systems
            }
            handles = _bars(axes, list(baseline["distances"]), series)
            axes.axhline(0, color="black", linewidth=0.8)
            axes.set(title=label, xlabel=_DISTANCE)
        panels[0].set_ylabel(f"points above {baseline['name']}")
        _legend(panels[0], handles)


def plot_seeds(result: Result, path: Path) -> None:
    """Chen et al., figures 4 and 5, with a dot for each run."""
    systems = result["systems"]
    scores = [100 * numpy.array(list(system["runs"].values())) for system in systems]
    with _axes(path) as (axes,):
        axes.boxplot(scores, medianprops={"color": "black", "linewidth": 2}, showfliers=False)
        for place, own in enumerate(scores, start=1):
            axes.plot([place] * len(own), own, "o", color="0.5", markersize=3)
        names = [system["name"] for system in systems]
        axes.set_xticks(range(1, len(names) + 1), names, rotation=20, ha="right")
        axes.set(xlabel="system", ylabel=f"{metric_name(result)}, %")
        axes.grid(axis="y")


def plot_overlap(result: Result, path: Path) -> None:
    """Xia et al., figure 5, for a comparison or for one system's score."""
    if result["kind"] != "span":
        raise CorpusError("The overlap plot is for spans; these files hold head words.")
    systems = result.get("systems", [{"name": "system", **result}])
    series = {s["name"]: [own["f1"] for own in s["overlap"].values()] for s in systems}
    with _axes(path) as (axes,):
        _legend(axes, _lines(axes, list(systems[0]["overlap"]), series))
        axes.set(xlabel="credit for a span", ylabel="F1, %")


def plot_oracle(result: Result, path: Path) -> None:
    """Xia et al., figure 4."""
    systems = result["systems"]
    steps = [step.replace("_", "\n") for step in next(iter(systems.values()))]
    series = {name: [step["f1"] for step in own.values()] for name, own in systems.items()}
    with _axes(path) as (axes,):
        _legend(axes, _lines(axes, steps, series))
        axes.set(xlabel="oracle corrections, cumulative", ylabel="F1, %")


def plot_hop_information(result: Result, path: Path) -> None:
    """Chen et al., figure 3."""
    last = result["patterns"][-1]
    ups, downs = range(last["up"] + 1), range(last["down"] + 1)
    gains = numpy.reshape([row["gain"] for row in result["patterns"]], (len(ups), len(downs)))
    with _axes(path) as (axes,):
        _heat_map(axes, gains.T, downs, ups, "{:.3f}", "mutual-information gain, bits")
        axes.set(xlabel="steps up from the predicate", ylabel="steps down to the word")


def plot_confusion(result: Result, path: Path) -> None:
    """The most frequent gold roles, and the last row, which is that of spurious arguments."""
    rows = result["confusion"]
    columns = dict.fromkeys([*rows, *(role for row in rows.values() for role in row)])
    roles = list(dict.fromkeys([*list(columns)[:_CONFUSED_ROLES], NO_ROLE]))
    shares = [
        [100 * row.get(role, 0) / max(1, sum(row.values())) for role in roles]
        for row in (rows.get(gold, {}) for gold in roles)
    ]
    with _axes(path, height=5) as (axes,):
        _heat_map(axes, numpy.array(shares), roles, roles, "{:.0f}", "% of the gold role")
        axes.tick_params(axis="x", rotation=90)
        axes.set(xlabel="predicted role", ylabel="gold role")


@contextmanager
def _axes(path: Path, columns: int = 1, height: float = 3.4) -> Iterator[Any]:
    """Yields a row of panels, and then saves them in the format that the path's suffix names."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        figure = Figure(figsize=(4.5 + 1.6 * columns, height), layout="constrained")
        yield figure.subplots(1, columns, sharey=True, squeeze=False)[0]
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def _bars(axes: Any, ticks: Sequence[str], series: Mapping[str, list[float]]) -> dict[str, Any]:
    width, places, handles = 0.8 / len(series), numpy.arange(len(ticks)), {}
    looks = cycle(product(_HATCHES, _SHADES))
    for index, ((name, values), (hatch, shade)) in enumerate(
        zip(series.items(), looks, strict=False)
    ):
        centres = places - 0.4 + (index + 0.5) * width
        look = {"color": shade, "hatch": hatch, "edgecolor": "black", "linewidth": 0.6}
        handles[name] = axes.bar(centres, 100 * numpy.array(values), width, **look)
    axes.set_xticks(places, ticks)
    axes.grid(axis="y")
    return handles


def _lines(axes: Any, ticks: Sequence[str], series: Mapping[str, list[float]]) -> dict[str, Any]:
    handles = {}
    looks = zip(cycle("osD^vPX"), cycle(["-", "--", ":", "-."]), cycle(_SHADES))
    for (name, values), (marker, line, shade) in zip(series.items(), looks, strict=False):
        look = {"color": "black", "markerfacecolor": shade, "linewidth": 1}
        (handles[name],) = axes.plot(100 * numpy.array(values), marker + line, **look)
    axes.set_xticks(range(len(ticks)), ticks)
    axes.grid(axis="y")
    return handles


def _legend(axes: Any, handles: Mapping[str, Any]) -> None:
    options = {"loc": "outside upper center", "ncols": min(3, len(handles)), "frameon": False}
    axes.figure.legend(handles.values(), handles.keys(), **options)


def _heat_map(
    axes: Any, values: Any, rows: Sequence[Any], columns: Sequence[Any], pattern: str, label: str
) -> None:
    axes.figure.colorbar(axes.imshow(values, cmap="Greys", vmin=0, aspect="auto"), label=label)
    for (row, column), value in numpy.ndenumerate(values):
        colour = "white" if value > values.max() / 2 else "black"
        axes.text(column, row, pattern.format(value), ha="center", va="center", color=colour)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
