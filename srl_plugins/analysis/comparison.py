"""Several systems, each with one run or many seeds, against a baseline."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from statistics import fmean, stdev
from typing import Any

from srl_plugins.analysis.alignment import Aligned, align
from srl_plugins.analysis.scores import distance_scores
from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.scoring.arguments import scored_arguments
from srl_plugins.scoring.counts import Counts
from srl_plugins.scoring.dependency import DependencyScores
from srl_plugins.scoring.distance import DEFAULT_BINS
from srl_plugins.scoring.partial_spans import partial_span_scores
from srl_plugins.scoring.significance import bootstrap_interval, randomisation_test

METRICS = ("official", "arguments")
_MEASURES = ("precision", "recall", "f1")


@dataclass(frozen=True)
class _Run:
    name: str
    pair: Aligned
    by_sentence: list[tuple[int, ...]]
    total: Counts


def compare(
    gold: Iterable[Sentence],
    systems: Mapping[str, Mapping[str, Iterable[Sentence]]],
    metric: str = "official",
    trials: int = 10_000,
    seed: int = 0,
    bins: Sequence[int] = DEFAULT_BINS,
) -> dict[str, Any]:
    """`systems` has each system's runs by name. The first system is the baseline.

    A system is represented by its median run, which is the lower of the middle two. Only Welch's
    t-test uses every seed. `metric` is the `official` score, or that of the `arguments` alone,
    which is Chen et al.'s LAS. For spans the two are the same.
    """
    if metric not in METRICS or trials < 1 or not systems or not all(systems.values()):
        raise ValueError(
            f"Give a metric of {METRICS}, at least one trial, and a run for each system."
        )
    gold = list(gold)
    rows: list[dict[str, Any]] = []
    for name, outputs in systems.items():
        runs = [_run(run, align(gold, output), metric) for run, output in outputs.items()]
        median = sorted(runs, key=lambda run: run.total.f1)[(len(runs) - 1) // 2]
        row = {"name": name} | _summary(runs, median, bins)
        if not rows:
            baseline = median
        elif median.pair.spans != baseline.pair.spans:
            raise CorpusError(f"Of {name} and the baseline, one has spans and one has head words.")
        else:
            counts = baseline.by_sentence, median.by_sentence
            row |= _differences(row, rows[0]) | {
                "p_value": randomisation_test(*counts, trials, seed),
                "interval": list(bootstrap_interval(*counts, trials, seed)),
            }
        rows.append(row)
    kind = "span" if baseline.pair.spans else "dependency"
    return {"kind": kind, "metric": metric, "trials": trials, "seed": seed, "systems": rows}


def sentence_counts(pair: Aligned, metric: str) -> list[Counts]:
    counts = []
    for sentences in zip(pair.system, pair.gold, strict=True):
        if metric == "official" and not pair.spans:
            scores = DependencyScores()
            scores.add(*sentences)
            counts.append(scores.semantic)
        else:
            counts.append(Counts.of_sets(*(scored_arguments([s], pair.spans) for s in sentences)))
    return counts


def _run(name: str, pair: Aligned, metric: str) -> _Run:
    counts = sentence_counts(pair, metric)
    return _Run(name, pair, list(map(astuple, counts)), sum(counts, Counts()))


def _summary(runs: Sequence[_Run], median: _Run, bins: Sequence[int]) -> dict[str, Any]:
    scores, pair = [run.total.f1 for run in runs], median.pair
    return median.total.to_json() | {
        "runs": {run.name: run.total.f1 for run in runs},
        "median_run": median.name,
        "mean": fmean(scores),
        "standard_deviation": stdev(scores) if len(runs) > 1 else None,
        "distances": distance_scores(pair, bins),
        **({"overlap": partial_span_scores(pair.found, pair.due)} if pair.spans else {}),
    }


def _differences(system: dict[str, Any], baseline: dict[str, Any]) -> dict[str, Any]:
    return {
        "difference": system["f1"] - baseline["f1"],
        "welch_p_value": _welch(system, baseline),
        "relative_distances": {
            name: {key: scores[key] - baseline["distances"][name][key] for key in _MEASURES}
            for name, scores in system["distances"].items()
        },
    }


def _welch(*systems: dict[str, Any]) -> float | None:
    """Two-sided. None unless each has several seeds, and some of them differ."""
    spreads = [system["standard_deviation"] for system in systems]
    if None in spreads or not any(spreads):
        return None
    from scipy.stats import ttest_ind_from_stats

    moments = (x for s in systems for x in (s["mean"], s["standard_deviation"], len(s["runs"])))
    return float(ttest_ind_from_stats(*moments, equal_var=False).pvalue)
