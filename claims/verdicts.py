"""The rule that turns records into a verdict. docs/claims.md gives it in words."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from statistics import fmean
from typing import NamedTuple

import numpy
from scipy.stats import ttest_ind

from claims.records import Record
from srl_plugins.scoring.significance import randomisation_test

SEEDS = 3
LEVEL = 0.05
SPLITS = "dev", "test"
HOLDS, FAILS, UNCLEAR, UNTESTED = "Holds", "Does not hold", "Too small to tell", "Untested"
ERROR_KINDS = {
    "labels": ("fix_labels",),
    "boundaries": ("merge_spans", "split_spans", "fix_boundary"),
    "arguments": ("move_argument", "drop_argument", "add_argument"),
}

Pair = tuple[Sequence[Record], Sequence[Record]]
"""The runs of the system that is claimed to be better, and those of the other."""


class Lead(NamedTuple):
    """A difference in mean F1, with Welch's interval. It leaves out 0 just when p < LEVEL."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, first: Sequence[Record], second: Sequence[Record], split: str) -> "Lead":
        ours, theirs = ([run[split]["f1"] for run in own] for own in (first, second))
        interval = ttest_ind(ours, theirs, equal_var=False).confidence_interval(1 - LEVEL)
        return cls(fmean(ours) - fmean(theirs), *interval)


def verdict(pairs: Iterable[Pair]) -> str:
    found = [_direction(*pair) for pair in pairs]
    if None in found:
        return UNTESTED
    return FAILS if -1 in found else UNCLEAR if 0 in found else HOLDS


def named_pairs(claim: str, records: Mapping[str, list[Record]]) -> list[Pair]:
    """Of a claim such as `a beats b c; b beats c`."""
    return [
        (named_runs(better, records), named_runs(other, records))
        for better, others in (own.split(" beats ") for own in claim.split("; "))
        for other in others.split()
    ]


def named_runs(name: str, records: Mapping[str, list[Record]]) -> list[Record]:
    """`SYSTEM`, a part of its score as `SYSTEM@PART`, or each seed's gain as `SYSTEM~BASELINE`.

    A part is the F1 at a distance, such as `0-2`, or minus the cost of one of `ERROR_KINDS`.
    """
    if "~" in name:
        system, baseline = (named_runs(own, records) for own in name.split("~"))
        return [
            {split: {"f1": ours[split]["f1"] - theirs[split]["f1"]} for split in SPLITS}
            for ours, theirs in product(system, baseline)
            if ours["seed"] == theirs["seed"]
        ]
    system_name, _, part = name.partition("@")
    runs = records.get(system_name, [])
    if not part:
        return runs
    return [run | {split: {"f1": _part(run[split], part)} for split in SPLITS} for run in runs]


def error_costs(scores: Record) -> dict[str, float]:
    """The F1 that the oracle's corrections of each kind add."""
    steps = scores["oracle"]
    gains = {step: steps[step]["f1"] - steps[previous]["f1"] for previous, step in pairwise(steps)}
    return {kind: sum(gains[step] for step in own) for kind, own in ERROR_KINDS.items()}


def randomisation_p(first: Sequence[Record], second: Sequence[Record], split: str) -> float | None:
    """A sentence's counts are summed over the seeds. None if a record lacks them."""
    if len(first) != len(second) or any("sentences" not in run[split] for run in (*first, *second)):
        return None
    ours, theirs = (
        numpy.sum([run[split]["sentences"] for run in own], 0) for own in (first, second)
    )
    return randomisation_test(ours, theirs)


def _part(scores: Record, part: str) -> float:
    return -error_costs(scores)[part] if part in ERROR_KINDS else scores["distances"][part]["f1"]


def _direction(first: Sequence[Record], second: Sequence[Record]) -> int | None:
    """1 or -1 for a difference that is significant on both sets, else 0; None with few seeds."""
    if min(len(first), len(second)) < SEEDS:
        return None
    signs = set()
    for split in SPLITS:
        lead = Lead.of(first, second, split)
        sentences_agree = (randomisation_p(first, second, split) or 0) < LEVEL
        signs.add((int(lead.low > 0) - int(lead.high < 0)) * sentences_agree)
    return signs.pop() if len(signs) == 1 else 0
