"""The training run that starts from an archive's model."""

import json
import logging
import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.from_params import create_kwargs
from allennlp.data import Instance, Vocabulary
from allennlp.models import Model
from allennlp.models.archival import CONFIG_NAME, extracted_archive, load_archive
from allennlp.training import GradientDescentTrainer
from allennlp.training.util import evaluate
from torch import Tensor

from srl_plugins.archive.locations import archive_file
from srl_plugins.archive.packing import ASSETS, FORMAT_ASSET, stored_files
from srl_plugins.corpus.files import replacing
from srl_plugins.modules.embedders.word_vectors import WordVectors
from srl_plugins.training.archive_config import FINE_TUNING, archive_parts
from srl_plugins.training.checkpointer import save_atomically
from srl_plugins.training.stopping import StepTracker

logger = logging.getLogger(__name__)

# Keys of a run's metrics.json.
START_PREFIX, BEST_PREFIX = "start_validation_", "best_validation_"
KEPT_START = "kept_starting_model"


@dataclass(frozen=True)
class _Start:
    """The model that a run starts from, with its scores on the dev set."""

    vocabulary: Vocabulary
    weights: dict[str, Tensor]
    metrics: dict[str, Any]


@TrainModel.register(FINE_TUNING)
class FineTuning(TrainModel):
    """A config's top-level `type`, for a run that starts from a trained model.

    A `model` or `dataset_reader` that is left out, or names no `type`, is the archive's, with the
    config's keys laid over it. A whole `model` has the archive's layers, or some of them.
    New roles, rolesets and words are added after the archive's, whose weights they leave in place.
    The archive's assets are copied, so nothing is downloaded and the new archive stands alone.

    The starting model is scored on the dev set first. If every epoch scores less, the new archive
    holds the starting model. A run with `new_layers` or `fresh` has no such model to go back to.

    Args:
        archive: the model to start from.
        new_layers: the config's model may have layers that the archive's lacks.
        fresh: patterns of the names of weights that are not taken from the archive. They start as
            in a new model, so trained heads can be put over another pretrained encoder.
    """

    _start: _Start | None = None

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> TrainModel:  # type: ignore[override]
        folder = extras["serialization_dir"]
        _complete_config(params, Path(folder, CONFIG_NAME))
        source, new_layers = params.pop("archive"), bool(params.pop_bool("new_layers", False))
        fresh = params.pop("fresh", [])
        vocabulary, weights = _opened(source, folder)

        for key in ("constructor_to_call", "constructor_to_inspect"):
            extras.pop(key, None)
        parts = create_kwargs(TrainModel.from_partial_objects, TrainModel, params, **extras)
        build = partial(parts["model"].construct, restoring=not fresh)
        # With the old vocabulary, every shape has to be the same.
        model = build(vocab=vocabulary, serialization_dir=folder)
        weights = _load_shared(model, _without(fresh, weights), new_layers, fresh)
        is_comparable = parts.get("validation_data_path") is not None and not (new_layers or fresh)
        start = model if is_comparable and extras.get("local_rank", 0) == 0 else None
        del model

        parts["vocabulary"] = Lazy(partial(_extended, vocabulary))
        parts["model"] = Lazy(partial(_continued, build, weights))
        run = cls.from_partial_objects(**parts)
        assert isinstance(run, FineTuning)
        if isinstance(trainer := run.trainer, GradientDescentTrainer):
            if isinstance(trainer._metric_tracker, StepTracker):
                trainer._metric_tracker.prefers_later = is_comparable
            if start is not None:
                metrics = _dev_scores(start, parts, trainer.cuda_device)
                run._start = _Start(vocabulary, weights, metrics)
        return run

    def run(self) -> dict[str, Any]:
        if self._start is None:
            return super().run()
        try:
            metrics = super().run()
        finally:  # an interrupted run is archived too
            kept_start = self._restore_start_if_better(self._start)
        scores = {START_PREFIX + name: value for name, value in self._start.metrics.items()}
        return metrics | scores | {KEPT_START: kept_start}

    def _restore_start_if_better(self, start: _Start) -> bool:
        assert isinstance(self.trainer, GradientDescentTrainer)
        tracker, folder = self.trainer._metric_tracker, Path(self.serialization_dir)
        if not (best := tracker.best_epoch_metrics):
            return False
        # Not `combined_score`, for which the other workers would have to join in.
        gain = sum(
            sign * (best[name] - start.metrics[name]) for sign, name in tracker.tracked_metrics
        )
        if gain >= 0:
            return False
        logger.info("Every epoch scored less than the starting model, which is kept.")
        save_atomically(start.weights, str(folder / "best.th"))
        shutil.rmtree(folder / "vocabulary")
        start.vocabulary.save_to_files(str(folder / "vocabulary"))
        self.model = Model.load(Params.from_file(folder / CONFIG_NAME), folder)
        self.model.to(self.trainer.cuda_device)
        if self.evaluation_data_loader is not None:
            self.evaluation_data_loader = _reindexed(self.evaluation_data_loader, start.vocabulary)
        return True


def _complete_config(params: Params, stored: Path) -> None:
    """`allennlp train` has done so already; AllenNLP's `train_model` has not."""
    if parts := archive_parts(params.as_dict(quiet=True)):
        params.params.update(deepcopy(parts))
        config = json.loads(stored.read_text(encoding="utf-8")) | parts
        with replacing(stored) as staged:
            Params(config).to_file(str(staged))


def _opened(source: str, folder: str) -> tuple[Vocabulary, dict[str, Tensor]]:
    """An archive's vocabulary and weights. Its assets are copied into the run's folder."""
    with extracted_archive(archive_file(source)) as unpacked:
        model = load_archive(unpacked).model
        for asset in Path(unpacked, ASSETS).glob("*"):
            copy = partial(shutil.copytree, asset, dirs_exist_ok=True)
            if asset.name != FORMAT_ASSET:
                with stored_files(folder, asset.name, copy):
                    pass
    return model.vocab, model.state_dict()


def _load_shared(
    model: Model, weights: dict[str, Tensor], new_layers: bool, fresh: Sequence[str]
) -> dict[str, Tensor]:
    """Gives the model those of the archive's weights that it has a place for, and returns them."""
    initial = model.state_dict()
    if unused := sorted({name.rpartition(".")[0] for name in weights.keys() - initial}):
        logger.warning("The config leaves out the archive's layers %s.", ", ".join(unused))
    weights = {name: tensor for name, tensor in weights.items() if name in initial}
    needed = () if new_layers else _without(fresh, initial)
    untrained = {name: tensor for name, tensor in initial.items() if name not in needed}
    try:
        torch.nn.Module.load_state_dict(model, untrained | weights)
    except RuntimeError as error:
        raise ConfigurationError(f"The config's model is not the archive's. {error}") from error
    return weights


def _dev_scores(model: Model, parts: dict[str, Any], device: torch.device) -> dict[str, Any]:
    """With a loader of its own, since the run's knows words that this model does not."""
    loader = (parts.get("validation_data_loader") or parts["data_loader"]).construct(
        reader=parts.get("validation_dataset_reader") or parts["dataset_reader"],
        data_path=parts["validation_data_path"],
    )
    loader.index_with(model.vocab)
    loader.set_target_device(device)
    logger.info("Scoring the starting model.")
    return evaluate(model.to(device), loader, device)


def _reindexed(loader: Any, vocabulary: Vocabulary) -> Any:
    for instance in loader.iter_instances():
        instance.indexed = False
    loader.index_with(vocabulary)
    return loader


def _extended(known: Vocabulary, instances: Iterable[Instance]) -> Vocabulary:
    vocabulary = deepcopy(known)
    vocabulary.extend_from_instances(instances)
    return vocabulary


def _continued(
    build: Callable[..., Model], weights: dict[str, Tensor], vocab: Vocabulary, **extras: Any
) -> Model:
    model = build(vocab=vocab, **extras)
    _copy_into_corners(weights, model.state_dict())
    for name, module in model.named_modules():
        if isinstance(module, WordVectors) and f"{name}.weight" in weights:
            module.fill_new_rows(vocab, len(weights[f"{name}.weight"]))
    return model


def _without(patterns: Sequence[str], weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor
        for name, tensor in weights.items()
        if not any(re.search(pattern, name) for pattern in patterns)
    }


def _copy_into_corners(old: Mapping[str, Tensor], new: Mapping[str, Tensor]) -> None:
    """Along any axis that counts labels or words, the old ones come first."""
    for name, tensor in old.items():
        new[name][tuple(map(slice, tensor.shape))] = tensor
