"""One archive that holds several models."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.models.archival import CONFIG_NAME, extracted_archive, load_archive

from srl_plugins.archive.compaction import pack_folder
from srl_plugins.archive.locations import archive_file
from srl_plugins.archive.packing import ASSETS
from srl_plugins.corpus.files import StrPath
from srl_plugins.models.ensemble import PARTNERS_ASSET, partner_file
from srl_plugins.models.srl import SrlModel


def write_ensemble(
    archives: Sequence[StrPath], destination: StrPath, weights: Optional[Sequence[float]] = None
) -> None:
    """The first model splits text and finds the predicates. Weights are equal by default."""
    weights = [1.0] * len(archives) if weights is None else weights
    if len(archives) < 2 or len(weights) != len(archives):
        raise ConfigurationError("Give two or more archives, and a weight for each or for none.")
    files = list(map(archive_file, archives))
    if len(set(map(_kind, files))) > 1:
        raise ConfigurationError("The models must have one language, and all spans or all heads.")
    with extracted_archive(files[0]) as unpacked:
        (folder := Path(unpacked, ASSETS, PARTNERS_ASSET)).mkdir()
        for number, file in enumerate(files[1:], start=1):
            shutil.copyfile(file, partner_file(folder, number))
        config = json.loads(Path(unpacked, CONFIG_NAME).read_bytes())
        leader = config["model"]["type"]
        config["model"] |= {"type": "srl_ensemble", "leader": leader, "weights": list(weights)}
        Path(unpacked, CONFIG_NAME).write_text(json.dumps(config, indent=2), encoding="utf-8")
        load_archive(unpacked)
        pack_folder(unpacked, destination, compression=1)


def _kind(file: Path) -> tuple[str, bool]:
    model = load_archive(file).model
    if not isinstance(model, SrlModel) or model.vote is not None:
        raise ConfigurationError(f"{file} holds no single SRL model of srl_plugins.")
    return model.language, model.labels_spans
