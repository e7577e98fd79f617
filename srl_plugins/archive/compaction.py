"""Copies of archives with 8-bit weights, at about a quarter of the size."""

import tarfile
from collections.abc import Sequence
from pathlib import Path

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model
from allennlp.models.archival import extracted_archive, load_archive
from torch import Tensor

from srl_plugins.archive.locations import archive_file
from srl_plugins.archive.model import ArchivedModel
from srl_plugins.archive.packing import ASSETS, COMPACT_FORMAT_VERSION, set_format_version
from srl_plugins.corpus.files import StrPath, replacing
from srl_plugins.structures.quantization import compact_weights


def compact_archive(
    source: StrPath, destination: StrPath, average_with: Sequence[StrPath] = ()
) -> None:
    """The weights are float32 again once loaded. The models that it holds are compacted too.

    `average_with` are other stages of the same model's training; the copy has their mean weights.
    """
    with extracted_archive(archive_file(source)) as unpacked:
        model = load_archive(unpacked).model
        if not isinstance(model, ArchivedModel):
            raise ConfigurationError(f"{source} holds no model of srl_plugins.")
        torch.save(
            compact_weights(_mean_weights(model, average_with)), Path(unpacked, "weights.th")
        )
        set_format_version(unpacked, COMPACT_FORMAT_VERSION)
        for inner in list(Path(unpacked, ASSETS).rglob("*.tar.gz")):
            compact_archive(inner, inner)
        pack_folder(unpacked, destination)


def _mean_weights(model: Model, others: Sequence[StrPath]) -> dict[str, Tensor]:
    layout, stages = _layout(model), [model.state_dict()]
    for location in others:
        other = load_archive(str(location)).model
        if _layout(other) != layout:
            raise ConfigurationError(
                f"{location} has other layers or another vocabulary, so it cannot be averaged."
            )
        stages.append(other.state_dict())
    mean = dict(stages[0])
    for name, tensor in stages[0].items():
        if tensor.is_floating_point():
            mean[name] = torch.stack([own[name] for own in stages]).mean(0)
    return mean


def _layout(model: Model) -> tuple[object, ...]:
    """What must agree for a weight to mean the same in two models."""
    vocab = model.vocab
    tokens = {name: vocab.get_token_to_index_vocabulary(name) for name in vocab.get_namespaces()}
    return tokens, {name: tensor.shape for name, tensor in model.state_dict().items()}


def pack_folder(folder: StrPath, destination: StrPath, compression: int = 9) -> None:
    """An unpacked archive as a file again. `compression` is gzip's level."""
    with (
        replacing(destination) as staged,
        tarfile.open(staged, "w:gz", compresslevel=compression) as tar,
    ):
        for path in sorted(Path(folder).iterdir()):
            tar.add(path, path.name, filter=_without_owner)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)
