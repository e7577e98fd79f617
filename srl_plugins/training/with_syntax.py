"""The training run of the models that use other treebanks."""

import json
import re
import shutil
from collections.abc import Mapping, Set
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import CACHE_ROOT
from allennlp.common.from_params import create_kwargs
from allennlp.common.util import int_to_device, is_distributed
from allennlp.data import DataLoader
from allennlp.models import Model
from allennlp.models.archival import CONFIG_NAME

from srl_plugins.archive.packing import stored_files
from srl_plugins.corpus import Tree
from srl_plugins.corpus.overlap import fingerprints
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.dataset_readers.treebank import TreebankReader
from srl_plugins.models.span.exp_hdp import PARSERS_ASSET, ExpHdpModel
from srl_plugins.models.span.imp_hdp import ImpHdpModel
from srl_plugins.modules.inference.gpu import default_device
from srl_plugins.training.alternation import AlternatingLoader
from srl_plugins.training.jackknife import Jackknife, ParserSource
from srl_plugins.training.parser_cache import ParserCache


@TrainModel.register("srl_with_syntax")
class TrainWithSyntax(TrainModel):
    """A config's top-level `type`. It prepares parsers and treebanks, without held-out text.

    Args:
        parsers: ExpHDP's. For each name, a config, or the path of a config or of an archive.
        treebanks: ImpHDP's. For each name, a corpus's location.
        held_out: the locations of SRL test sets. The config's own dev and test data count too.
        jackknife_folds: how many parsers share out the SRL training text; 5 by default.
        parser_cache: a folder; by default `srl_parsers` in AllenNLP's cache.
        allow_held_out_in_archives: accept a listed archive that was trained on held-out text.
    """

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> TrainModel:  # type: ignore[override]
        if is_distributed():
            _restore_vocabulary(params, extras["serialization_dir"])
        parsers, treebanks = _named(params, "parsers"), _named(params, "treebanks")
        _check_model(params, parsers, treebanks)
        test_sets = params.pop("held_out", [], keep_as_dict=True)
        folds = params.pop_int("jackknife_folds", 5) or 0
        if folds < 2:
            raise ConfigurationError("jackknife_folds must be 2 or more.")
        cache_folder = Path(params.pop("parser_cache", None) or CACHE_ROOT / "srl_parsers")
        allow_held_out = bool(params.pop_bool("allow_held_out_in_archives", False))
        trainer = params.params.get("trainer", {})
        device = _device(trainer.get("cuda_device"))
        if treebanks:
            trainer["callbacks"] = [*trainer.get("callbacks", []), {"type": "srl_treebank_updates"}]

        for key in ("constructor_to_call", "constructor_to_inspect"):
            extras.pop(key, None)
        parts = create_kwargs(TrainModel.from_partial_objects, TrainModel, params, **extras)
        reader = parts["dataset_reader"]
        own_sets = [
            parts[key] for key in ("validation_data_path", "test_data_path") if parts.get(key)
        ]
        held_out = fingerprints(read_location([*own_sets, test_sets], reader.encoding))
        if treebanks:
            parts["validation_data_loader"] = (
                parts.get("validation_data_loader") or parts["data_loader"]
            )
            parts["data_loader"] = _alternating(parts["data_loader"], treebanks, held_out)
        trees = {}
        if parsers:
            used = islice(reader.usable_sentences(parts["train_data_path"]), reader.max_instances)
            cache = ParserCache(cache_folder, device)
            jackknife = Jackknife(cache, list(used), held_out, folds, allow_held_out)
            trees = _prepare_parsers(jackknife, parsers, parts["serialization_dir"])

        run = TrainModel.from_partial_objects(**parts)
        if isinstance(run.model, ExpHdpModel):
            run.model.training_trees = trees
        return run


def _restore_vocabulary(params: Params, serialization_dir: str) -> None:
    """AllenNLP hands its workers a vocabulary without the treebanks, so each builds its own."""
    config = json.loads(Path(serialization_dir, CONFIG_NAME).read_text(encoding="utf-8"))
    params["vocabulary"] = config.get("vocabulary", {})


def _named(params: Params, key: str) -> dict[str, Any]:
    """An override removes an entry by setting it to null."""
    entries = params.params.pop(key, None) or {}
    if not isinstance(entries, dict) or not all(re.fullmatch(r"\w+", name) for name in entries):
        raise ConfigurationError(f"'{key}' must be an object with keys of letters, digits and _.")
    return {name: entries[name] for name in sorted(entries) if entries[name] is not None}


def _check_model(params: Params, parsers: Mapping[str, Any], treebanks: Mapping[str, Any]) -> None:
    """Before any parser is trained for a model that would not use it."""
    config = params.params.get("model", {})
    model, _ = Model.resolve_class_name(config.get("type", ""))
    if parsers and (not issubclass(model, ExpHdpModel) or config.get("gold_trees")):
        raise ConfigurationError("Only ExpHDP and HybridHDP, without gold_trees, use 'parsers'.")
    if treebanks and not issubclass(model, ImpHdpModel):
        raise ConfigurationError("Only ImpHDP and HybridHDP use 'treebanks'.")


def _device(cuda_device: int | None) -> torch.device:
    return int_to_device(default_device() if cuda_device is None else cuda_device)


def _alternating(
    loader: Lazy[DataLoader], treebanks: Mapping[str, Any], held_out: Set[str]
) -> Lazy[DataLoader]:
    def construct(reader: SentenceReader, data_path: Any) -> DataLoader:
        shared = {"token_indexers": reader.token_indexers, "max_words": reader.max_words}
        others = [
            loader.construct(reader=TreebankReader(name, held_out, **shared), data_path=location)
            for name, location in treebanks.items()
        ]
        return AlternatingLoader(loader.construct(reader=reader, data_path=data_path), others)

    return Lazy(construct)


def _prepare_parsers(
    jackknife: Jackknife, parsers: Mapping[str, ParserSource], serialization_dir: str
) -> dict[tuple[str, ...], list[Tree]]:
    """Puts the final parsers into the run's assets, and returns the training sentences' trees."""
    prepared = {name: jackknife.prepare(name, source) for name, source in parsers.items()}

    def store(folder: Path) -> None:
        for name, (archive, _) in prepared.items():
            shutil.copyfile(archive, folder / f"{name}.tar.gz")

    with stored_files(serialization_dir, PARSERS_ASSET, store):
        return {
            sentence.words: [trees[row] for _, trees in prepared.values()]
            for row, sentence in enumerate(jackknife.sentences)
        }
