"""What an experiment is to run."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import product
from pathlib import Path
from typing import Any, Optional

from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from srl_plugins.analysis.comparison import METRICS
from srl_plugins.modules.options import check_choice

_NAME = re.compile(r"\w[\w.+-]*")


@dataclass(frozen=True)
class Recipe:
    """A jsonnet object with these keys.

    Attributes:
        systems: a whole config for each name.
        tests: a corpus's location for each name.
        baseline: the system that the others are compared with; by default the first by name.
        sizes: how many training sentences to use; null stands for all.
        metric: as for `srl-compare`.
    """

    systems: dict[str, dict[str, Any]]
    tests: dict[str, Any]
    baseline: Optional[str] = None
    seeds: list[int] = field(default_factory=lambda: [1])
    sizes: list[Optional[int]] = field(default_factory=lambda: [None])
    metric: str = "official"

    @classmethod
    def from_file(cls, path: Path, overrides: str = "") -> "Recipe":
        try:
            values = Params.from_file(path, overrides).as_dict(quiet=True)
        except (RuntimeError, ValueError) as error:
            raise ConfigurationError(f"Cannot read the recipe {path}. {error}") from error
        keys = [own.name for own in fields(cls)]
        if not {"systems", "tests"} <= set(values) <= set(keys):
            raise ConfigurationError(
                f"{path} has the keys {', '.join(values)}. A recipe has 'systems' and 'tests', "
                f"and may have {', '.join(keys[2:])}."
            )
        return cls(**values)

    def __post_init__(self) -> None:
        for key, entries in ("systems", self.systems), ("tests", self.tests):
            if not (entries and isinstance(entries, dict) and all(map(_NAME.fullmatch, entries))):
                raise ConfigurationError(f"'{key}' needs names of letters, digits and _ . + -")
        for name, config in self.systems.items():
            if not isinstance(config, dict) or "dataset_reader" not in config:
                raise ConfigurationError(f"System {name} must be a config: import 'NAME.jsonnet'.")
        if not _are_distinct_integers(self.seeds, least=0):
            raise ConfigurationError("'seeds' must be a list of different integers, from 0 up.")
        if not _are_distinct_integers(self.sizes, least=1, or_null=True):
            raise ConfigurationError(
                "'sizes' must be a list of different positive integers, or null."
            )
        check_choice("baseline", self.baseline or next(iter(self.systems)), tuple(self.systems))
        check_choice("metric", self.metric, METRICS)

    @property
    def names(self) -> list[str]:
        """The baseline comes first."""
        return sorted(self.systems, key=lambda name: name != self.baseline)

    def runs(self) -> Iterator[tuple[str, Optional[int], int]]:
        """(system, size, seed). Seeds change last, so that an early stop leaves a whole table."""
        return ((name, n, seed) for seed, n, name in product(self.seeds, self.sizes, self.names))

    def config(self, system: str, size: Optional[int], seed: int) -> dict[str, Any]:
        config = copy.deepcopy(self.systems[system])
        config |= dict.fromkeys(["random_seed", "numpy_seed", "pytorch_seed"], seed)
        if size is not None:
            config.setdefault("validation_dataset_reader", config["dataset_reader"])
            config["dataset_reader"] = config["dataset_reader"] | {"max_instances": size}
        if config.get("type") == "srl_with_syntax":
            config["held_out"] = [config.get("held_out", []), *self.tests.values()]
        return config


def _are_distinct_integers(values: Any, least: int, or_null: bool = False) -> bool:
    return (
        isinstance(values, list)
        and all((or_null and v is None) or (type(v) is int and v >= least) for v in values)
        and 0 < len(values) == len(set(values))
    )
