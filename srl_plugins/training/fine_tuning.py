"""The training run that starts from an archive's model."""

import logging
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.common.from_params import create_kwargs
from allennlp.data import Instance, Vocabulary
from allennlp.models import Model
from allennlp.models.archival import extracted_archive, load_archive
from torch import Tensor

from srl_plugins.archive.packing import ASSETS, FORMAT_ASSET, stored_files
from srl_plugins.modules.embedders.word_vectors import WordVectors

logger = logging.getLogger(__name__)


@TrainModel.register("srl_fine_tuning")
class FineTuning(TrainModel):
    """A config's top-level `type`, for a run that starts from a trained model.

    The config's `model` has the archive's layers, or some of them, and may differ in dropout.
    New roles, rolesets and words are added after the archive's, whose weights they leave in place.
    The archive's assets are copied, so nothing is downloaded and the new archive stands alone.

    Args:
        archive: the model to start from.
        new_layers: the config's model may have layers that the archive's lacks.
        fresh: patterns of the names of weights that are not taken from the archive. They start as
            in a new model, so trained heads can be put over another pretrained encoder.
    """

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> TrainModel:  # type: ignore[override]
        source, new_layers = params.pop("archive"), bool(params.pop_bool("new_layers", False))
        fresh = params.pop("fresh", [])
        if Path(archive := cached_path(source)).is_dir():
            raise ConfigurationError(f"{source} is a folder. Give its model.tar.gz.")
        with extracted_archive(archive) as unpacked:
            start = load_archive(unpacked).model
            for asset in Path(unpacked, ASSETS).glob("*"):
                copy = partial(shutil.copytree, asset, dirs_exist_ok=True)
                if asset.name != FORMAT_ASSET:
                    with stored_files(extras["serialization_dir"], asset.name, copy):
                        pass

        for key in ("constructor_to_call", "constructor_to_inspect"):
            extras.pop(key, None)
        parts = create_kwargs(TrainModel.from_partial_objects, TrainModel, params, **extras)
        parts["vocabulary"] = Lazy(partial(_extended, start.vocab))
        parts["model"] = Lazy(partial(_continued, parts["model"], start, new_layers, fresh))
        return TrainModel.from_partial_objects(**parts)


def _extended(known: Vocabulary, instances: Iterable[Instance]) -> Vocabulary:
    vocabulary = deepcopy(known)
    vocabulary.extend_from_instances(instances)
    return vocabulary


def _continued(
    config: Lazy[Model],
    start: Model,
    new_layers: bool,
    fresh: Sequence[str],
    vocab: Vocabulary,
    **extras: Any,
) -> Model:
    build = partial(config.construct, restoring=not fresh, **extras)
    weights = _without(fresh, start.state_dict())
    try:  # with the old vocabulary, every shape has to be the same
        same = build(vocab=start.vocab)
        own = same.state_dict()
        if unused := sorted({name.rpartition(".")[0] for name in weights.keys() - own}):
            logger.warning("The config leaves out the archive's layers %s.", ", ".join(unused))
        weights = {name: tensor for name, tensor in weights.items() if name in own}
        needed = () if new_layers else _without(fresh, own)
        untrained = {name: tensor for name, tensor in own.items() if name not in needed}
        torch.nn.Module.load_state_dict(same, untrained | weights)
    except RuntimeError as error:
        raise ConfigurationError(f"The config's model is not the archive's. {error}") from error
    model = build(vocab=vocab)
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
