"""A Hugging Face encoder's config and weights: from the Hub, a folder or an archive."""

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.archive.public_encoders import PublicEncoder
from srl_plugins.modules.embedders.adapters import is_adapter_weight
from srl_plugins.modules.embedders.bert import Bert, is_plain_bert
from srl_plugins.modules.embedders.wordpieces import from_hub

_SOURCE_FILE = "source.json"
_NAMED_WEIGHTS = 5


def stored_config(model_name: str, serialization_dir: Optional[str], plain: bool) -> Any:
    """transformers' config object; with `plain`, its bare values if `Bert` can use them."""

    def load(source: str) -> Any:
        from transformers import AutoConfig

        return from_hub(AutoConfig, source)

    name = asset_name("encoder", model_name)
    with stored_files(
        serialization_dir, name, lambda to: load(model_name).save_pretrained(to)
    ) as at:
        with suppress(OSError, ValueError):  # transformers says what is wrong with the file
            if plain and is_plain_bert(values := json.loads((at / "config.json").read_bytes())):
                return SimpleNamespace(**values)
        return load(str(at))


def empty_encoder(config: Any) -> Any:
    """An encoder whose weights an archive is about to replace."""
    if isinstance(config, SimpleNamespace):
        return Bert(config)
    from transformers import AutoModel

    return _encoder_part(
        AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)
    )


def pretrained_encoder(model_name: str, config: Any, folder: Optional[Path] = None) -> Any:
    """The encoder with its published weights, from `folder` if one is given.

    transformers fills in at random whatever a checkpoint lacks, so that case is refused here.
    """
    from transformers import AutoModel

    options = {"config": config, "dtype": torch.float32, "output_loading_info": True}
    options["ignore_mismatched_sizes"] = True  # they are then listed, and refused below
    with _without_load_report():
        if folder is None:
            model, report = from_hub(AutoModel, model_name, **options)
        else:
            try:
                model, report = AutoModel.from_pretrained(
                    folder, trust_remote_code=False, **options
                )
            except Exception as error:  # each file format has errors of its own
                raise ConfigurationError(f"Cannot read the encoder in {folder}: {error}") from error
    absent = {*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])}
    weights = dict(model.named_parameters(remove_duplicate=False))
    encoder = _encoder_part(model)
    used = set(map(id, encoder.parameters()))
    if lacking := sorted(name for name in absent if id(weights.get(name)) in used):
        more = len(lacking) - _NAMED_WEIGHTS
        raise ConfigurationError(
            f"The checkpoint of {folder or model_name} does not fit the class "
            f"{type(model).__name__}. It has no weights of the right shape for "
            f"{', '.join(lacking[:_NAMED_WEIGHTS])}{f' and {more} more' if more > 0 else ''}."
        )
    return encoder


@contextmanager
def _without_load_report() -> Iterator[None]:
    """transformers would warn of every layer that is left out on purpose."""

    def is_other(record: logging.LogRecord) -> bool:
        return "LOAD REPORT" not in record.getMessage()

    logger = logging.getLogger("transformers.modeling_utils")
    logger.addFilter(is_other)
    try:
        yield
    finally:
        logger.removeFilter(is_other)


def referenced_encoder(model_name: str, config: Any, serialization_dir: Optional[str]) -> Any:
    """The published encoder, of which the archive holds only the name, revision and digest."""
    loaded = []

    def record(folder: Path) -> None:
        loaded.append(pretrained_encoder(model_name, config))
        source = asdict(PublicEncoder.as_cached(model_name)) | {"sha256": _digest(loaded[0])}
        (folder / _SOURCE_FILE).write_text(json.dumps(source), encoding="utf-8")

    name = asset_name("source", f"{model_name} {config.num_hidden_layers}")
    with stored_files(serialization_dir, name, record) as folder:
        source = json.loads((folder / _SOURCE_FILE).read_bytes())
    if loaded:
        return loaded[0]
    found = PublicEncoder(source["name"], source["revision"]).folder()
    encoder = pretrained_encoder(model_name, config, found)
    if _digest(encoder) != source["sha256"]:
        raise ConfigurationError(
            f"The weights in {found} are not those of {source['name']} that the model was trained "
            "with: their digest differs. Replace them with a fresh copy."
        )
    return encoder


def leave_out_frozen_weights(transformer: nn.Module) -> None:
    """From now on, its `state_dict` holds and expects only the weights of its adapters."""
    transformer.register_state_dict_post_hook(_drop_frozen)
    transformer.register_load_state_dict_pre_hook(_keep_frozen)


def _drop_frozen(_module: nn.Module, state: dict[str, Tensor], prefix: str, *_: object) -> None:
    for name in [name for name in state if name.startswith(prefix)]:
        if not is_adapter_weight(name):
            del state[name]


def _keep_frozen(module: nn.Module, state: dict[str, Tensor], prefix: str, *_: object) -> None:
    for name, part in module.named_modules(prefix=prefix.removesuffix(".")):
        unsaved = part._non_persistent_buffers_set
        tensors = [*part.named_parameters(recurse=False), *part.named_buffers(recurse=False)]
        for key, tensor in tensors:
            if key not in unsaved and not is_adapter_weight(full := f"{name}.{key}".lstrip(".")):
                state[full] = tensor


def _digest(encoder: nn.Module) -> str:
    """Of the weights' values, so that it holds for any file format of the same checkpoint."""
    digest = hashlib.sha256()
    for _, weight in sorted(encoder.named_parameters()):
        digest.update(weight.detach().contiguous().numpy().data)
    return digest.hexdigest()


def _encoder_part(model: Any) -> Any:
    if hasattr(model, "pooler"):
        model.pooler = None
    return model.get_encoder() if model.config.is_encoder_decoder else model
