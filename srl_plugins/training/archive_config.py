"""The parts of a fine-tuning config that come from the archive that it starts from."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import remove_keys_from_params
from allennlp.models.archival import CONFIG_NAME, extracted_archive

from srl_plugins.archive.locations import archive_file
from srl_plugins.archive.migration import migrated_config

FINE_TUNING = "srl_fine_tuning"

# A reader's other keys name the files, and the augmentation, of the archive's training.
_READER_KEYS = ("type", "token_indexers")


def archive_parts(config: dict[str, Any]) -> dict[str, Any]:
    """The top-level keys that change once the config has the archive's model and reader.

    A `model` or reader that names no `type` is the archive's, with the config's keys laid over it.
    The archive's model brings its `validation_metric`.
    """
    readers = ["dataset_reader", *config.keys() & {"validation_dataset_reader"}]
    open_parts = [key for key in ("model", *readers) if "type" not in (config.get(key) or {})]
    if not open_parts or "archive" not in config:
        return {}
    stored = _stored_config(config["archive"])
    reader = stored.get("validation_dataset_reader", stored["dataset_reader"])
    reader = {key: reader[key] for key in _READER_KEYS if key in reader}
    parts = {
        key: _overlaid(
            stored["model"] if key == "model" else deepcopy(reader), config.get(key) or {}
        )
        for key in open_parts
    }
    if "model" in parts and (metric := stored.get("trainer", {}).get("validation_metric")):
        parts["trainer"] = {"validation_metric": metric} | config.get("trainer", {})
    return parts


def _stored_config(source: str) -> dict[str, Any]:
    with extracted_archive(archive_file(source)) as unpacked:
        try:
            stored = json.loads(Path(unpacked, CONFIG_NAME).read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise ConfigurationError(f"{source} has no readable {CONFIG_NAME} ({error}).") from None
    params = Params(migrated_config(stored))
    if not {"model", "dataset_reader"} <= params.keys():
        raise ConfigurationError(f"The {CONFIG_NAME} of {source} lacks its model or its reader.")
    remove_keys_from_params(params)  # as on loading: they name files that the archive lacks
    return params.as_dict(quiet=True)


def _overlaid(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _overlaid(base.get(key), value) for key, value in changes.items()}
