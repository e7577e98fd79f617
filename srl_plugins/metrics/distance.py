"""Scores by distance, and their differences from a baseline's."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Optional, Union

from allennlp.common.checks import ConfigurationError
from allennlp.training.metrics import Metric

from srl_plugins.archive.guard import check_access
from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.corpus import Sentence
from srl_plugins.corpus.encodings import decode
from srl_plugins.metrics.base import SentenceMetric, named_counts, precision_recall_f1
from srl_plugins.scoring.distance import DEFAULT_BINS, DistanceScores

logger = logging.getLogger(__name__)

_STORED_FILE = "metrics.json"


@Metric.register("srl_distance")
class DistanceMetric(SentenceMetric):
    """`distance_0-2_f1`, `_precision`, `_recall` and the `_gold` count, and so on for each bin.

    Args:
        bins: each bin's least distance.
        spans: filled in by the model.
    """

    def __init__(self, bins: Iterable[int] = DEFAULT_BINS, spans: bool = False) -> None:
        self._bins, self._spans = list(bins), spans
        super().__init__()

    def reset(self) -> None:
        try:
            self.scores = DistanceScores(self._bins, self._spans)
        except ValueError as error:
            raise ConfigurationError(str(error)) from error

    def add(self, predicted: Sentence, gold: Sentence) -> None:
        if gold.labelled:
            self.scores.add(predicted, gold)

    def summary(self) -> dict[str, float]:
        values: dict[str, float] = {}
        for name, counts in self.scores.counts.items():
            values |= precision_recall_f1(counts, f"distance_{name}_")
            values[f"distance_{name}_gold"] = counts.gold
        return values

    def details(self) -> dict[str, float]:
        values: dict[str, float] = {}
        for name, counts in self.scores.counts.items():
            values |= named_counts(counts, f"distance_{name}_")
        return values


@Metric.register("srl_relative_distance")
class RelativeDistanceMetric(DistanceMetric):
    """`relative_distance_0-2_f1` and so on: this model's scores minus a baseline's.

    The baseline's figures travel in the archive. They are used only on data with their gold count
    in every bin, so that test scores are never set against dev scores.

    Args:
        baseline: a run's folder, for its best dev scores; a file written by `allennlp evaluate
            --output-file`; or a list of those, one for each data set.
    """

    def __init__(
        self,
        baseline: Union[str, list[str]],
        bins: Iterable[int] = DEFAULT_BINS,
        spans: bool = False,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__(bins, spans)
        paths = [baseline] if isinstance(baseline, str) else baseline
        self._baselines = [self._stored_figures(path, serialization_dir) for path in paths]

    def _stored_figures(self, path: str, serialization_dir: Optional[str]) -> dict[str, float]:
        def store(folder: Path) -> None:
            check_access(path)
            figures = _read_figures(Path(path), keys=DistanceMetric.summary(self))
            (folder / _STORED_FILE).write_text(json.dumps(figures), encoding="utf-8")

        name = asset_name("baseline", f"{path} {self._bins}")
        with stored_files(serialization_dir, name, store) as folder:
            return json.loads((folder / _STORED_FILE).read_text(encoding="utf-8"))

    def summary(self) -> dict[str, float]:
        own = super().summary()
        counts = {key: own.pop(key) for key in list(own) if key.endswith("_gold")}
        for baseline in self._baselines:
            if counts.items() <= baseline.items():
                return {f"relative_{key}": value - baseline[key] for key, value in own.items()}
        logger.warning(
            "No relative scores: the baseline was scored on other data. Evaluate it on this data "
            "with --output-file, and name that file as the metric's baseline."
        )
        return {}

    def details(self) -> dict[str, float]:
        return {}


def _read_figures(path: Path, keys: Iterable[str]) -> dict[str, float]:
    path = path.expanduser()
    path = path / "metrics.json" if path.is_dir() else path
    try:
        metrics = json.loads(decode(path.read_bytes()))
        prefix = "best_validation_" if "best_epoch" in metrics else ""
        return {key: metrics[prefix + key] for key in keys}
    except (OSError, ValueError, TypeError) as error:
        raise ConfigurationError(f"Cannot read the baseline's metrics, {path}: {error}") from error
    except KeyError as error:
        raise ConfigurationError(
            f"The baseline {path} has no {error}. Score it with srl_distance and the same bins."
        ) from None
