"""The tables of each analysis. Scores are in percent."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from srl_plugins.reports.rendering import Table, percent

Result = Mapping[str, Any]

_MEASURES = ("precision", "recall", "f1")
_HEADERS = ("precision", "recall", "F1")
_COUNTS = ("correct", "predicted", "gold")
_CONFUSIONS_SHOWN = 25


def metric_name(result: Result) -> str:
    if result["kind"] == "span":
        return "F1 (srl-eval.pl)"
    arguments = result.get("metric") == "arguments"
    return "argument F1 (LAS)" if arguments else "semantic F1 (eval09.pl)"


def score_tables(result: Result) -> Iterator[Table]:
    names = ["arguments", "senses"] if result["kind"] == "dependency" else ["numbered"]
    parts = {name: result[name] for name in [*names, "unlabelled", "propositions"]}
    title = f"{metric_name(result)} on {result['sentences']:,} sentences"
    yield _scores(title, "", {"official": result} | parts)
    yield _scores("By role", "role", result["roles"])
    yield _scores("By distance from the predicate", "words", result["distances"])
    if result["kind"] == "span":
        rows = [
            [prefix + kind, *(percent(scores[key]) for key in _MEASURES)]
            for prefix, part in (("", "overlap"), ("unlabelled ", "unlabelled_overlap"))
            for kind, scores in result[part].items()
        ]
        yield Table("With credit for overlap", ["", *_HEADERS], rows)


def comparison_tables(result: Result) -> Iterator[Table]:
    systems = result["systems"]
    headers = ["system", *_HEADERS, "difference", "95% interval", "p"]
    rows = [
        [
            system["name"],
            *(percent(system[key]) for key in _MEASURES),
            percent(system.get("difference"), "+"),
            " to ".join(percent(end, "+") for end in system.get("interval", ())),
            _p_value(system.get("p_value")),
        ]
        for system in systems
    ]
    seeded = any(len(system["runs"]) > 1 for system in systems)
    runs = " of the median runs" if seeded else ""
    yield Table(f"{metric_name(result)}{runs}, {result['trials']:,} trials", headers, rows)
    if seeded:
        headers = ["system", "median run", "runs", "mean", "s.d.", "least", "most", "Welch's p"]
        yield Table("Across seeds", headers, list(map(_seeds_row, systems)), names=2)
    rows = [
        [system["name"], header, *(percent(s[key], "+") for s in relative.values())]
        for system in systems
        if (relative := system.get("relative_distances"))
        for key, header in zip(_MEASURES, _HEADERS, strict=True)
    ]
    title = f"Arguments by distance, relative to {systems[0]['name']}"
    yield Table(title, ["system", "", *systems[0]["distances"]], rows, names=2)
    if result["kind"] == "span":
        rows = [[s["name"], *(percent(o["f1"]) for o in s["overlap"].values())] for s in systems]
        yield Table("F1 with credit for overlap", ["system", *systems[0]["overlap"]], rows)


def statistics_tables(result: Result) -> Iterator[Table]:
    rows = [[name.replace("_", " "), f"{n:,}"] for name, n in result.items() if name != "roles"]
    yield Table("Corpus", ["", "count"], rows)
    roles = result["roles"].items()
    rows = [[role, f"{count:,}", percent(count / result["pieces"])] for role, count in roles]
    yield Table("Roles", ["role", "pieces", "%"], rows)


def hop_tables(result: Result) -> Iterator[Table]:
    rows = [
        [_pattern(row), f"{row['pairs']:,}", f"{row['arguments']:,}", f"{row['gain']:.5f}"]
        for row in result["patterns"]
    ]
    title = f"Hop patterns of {result['pairs']:,} (predicate, word) pairs"
    yield Table(title, ["(up, down)", "pairs", "arguments", "gain, bits"], rows)


def component_tables(result: Result) -> Iterator[Table]:
    ups = defaultdict(list)
    for row in result["patterns"]:
        ups[row["up"]].append(f"{row['component']} ({max(row['weights']):.2f})")
    downs = [f"{down} down" for down in range(len(ups[0]))]
    rows = [[f"{up} up", *cells] for up, cells in ups.items()]
    yield Table("Each hop pattern's main component, with its weight", ["", *downs], rows)


def oracle_tables(result: Result) -> Iterator[Table]:
    systems = result["systems"]
    steps = next(iter(systems.values()))
    titles = {"f1": "F1 after each correction", "error_reduction": "Share of the errors removed"}
    for key, title in titles.items():
        rows = [
            [step.replace("_", " "), *(percent(own[step][key]) for own in systems.values())]
            for step in steps
        ]
        yield Table(title, ["correction", *systems], rows)


def confusion_tables(result: Result) -> Iterator[Table]:
    errors = [
        (count, gold, predicted, count / sum(row.values()))
        for gold, row in result["confusion"].items()
        for predicted, count in row.items()
        if predicted != gold
    ]
    errors.sort(key=lambda error: -error[0])
    rows = [[gold, found, count, percent(share)] for count, gold, found, share in errors]
    headers = ["gold", "predicted", "count", "% of gold"]
    yield Table(
        "The commonest confusions", headers, rows[:_CONFUSIONS_SHOWN] or [["none"]], names=2
    )


def _scores(title: str, header: str, parts: Mapping[str, Result]) -> Table:
    rows = [
        [name, *(percent(own[key]) for key in _MEASURES), *(own[key] for key in _COUNTS)]
        for name, own in parts.items()
    ]
    return Table(title, [header, *_HEADERS, *_COUNTS], rows)


def _seeds_row(system: Result) -> list[object]:
    scores = system["runs"].values()
    figures = system["mean"], system["standard_deviation"], min(scores), max(scores)
    welch = _p_value(system.get("welch_p_value"))
    return [system["name"], system["median_run"], len(scores), *map(percent, figures), welch]


def _p_value(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}" if value >= 5e-5 else "<0.0001"


def _pattern(row: Result) -> str:
    return f"({row['up']}, {row['down']})"
