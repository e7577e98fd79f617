"""The rule that turns records into a verdict. docs/claims.md gives it in words."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from statistics import fmean

import numpy
from scipy.stats import ttest_ind

from claims.records import Record
from srl_plugins.scoring.significance import randomisation_test

SEEDS = 3
LEVEL = 0.05
SPLITS = "dev", "test"
HOLDS, FAILS, UNCLEAR, UNTESTED = "Holds", "Does not hold", "Too small to tell", "Untested"

Pair = tuple[Sequence[Record], Sequence[Record]]
"""The runs of the system that is claimed to be better, and those of the other."""


def verdict(pairs: Iterable[Pair]) -> str:
    found = [_direction(*pair) for pair in pairs]
    if None in found:
        return UNTESTED
    return FAILS if -1 in found else UNCLEAR if 0 in found else HOLDS


def named_runs(name: str, records: Mapping[str, list[Record]]) -> list[Record]:
    """`SYSTEM`, its F1 at a distance as `SYSTEM@0-2`, or each seed's gain as `SYSTEM~BASELINE`."""
    if "~" in name:
        system, baseline = (named_runs(own, records) for own in name.split("~"))
        return [
            {split: {"f1": ours[split]["f1"] - theirs[split]["f1"]} for split in SPLITS}
            for ours, theirs in product(system, baseline)
            if ours["seed"] == theirs["seed"]
        ]
    system_name, _, distance = name.partition("@")
    runs = records.get(system_name, [])
    if distance:
        return [{split: run[split]["distances"][distance] for split in SPLITS} for run in runs]
    return runs


def randomisation_p(first: Sequence[Record], second: Sequence[Record], split: str) -> float | None:
    """A sentence's counts are summed over the seeds. None if a record lacks them."""
    if len(first) != len(second) or any("sentences" not in run[split] for run in (*first, *second)):
        return None
    ours, theirs = (
        numpy.sum([run[split]["sentences"] for run in own], 0) for own in (first, second)
    )
    return randomisation_test(ours, theirs)


def _direction(first: Sequence[Record], second: Sequence[Record]) -> int | None:
    """1 or -1 for a difference that is significant on both sets, else 0; None with few seeds."""
    if min(len(first), len(second)) < SEEDS:
        return None
    signs = set()
    for split in SPLITS:
        ours, theirs = ([run[split]["f1"] for run in own] for own in (first, second))
        p = max(
            ttest_ind(ours, theirs, equal_var=False).pvalue,
            randomisation_p(first, second, split) or 0,
        )
        signs.add(0 if p >= LEVEL else 1 if fmean(ours) > fmean(theirs) else -1)
    return signs.pop() if len(signs) == 1 else 0
