"""Copies of archives with 8-bit weights, at about a quarter of the size."""

import tarfile
from collections.abc import Sequence
from pathlib import Path

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model
from allennlp.models.archival import extracted_archive, load_archive
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from srl_plugins.archive.locations import archive_file
from srl_plugins.archive.model import ArchivedModel
from srl_plugins.archive.packing import ASSETS, COMPACT_FORMAT_VERSION, set_format_version
from srl_plugins.corpus.files import StrPath, replacing
from srl_plugins.structures.quantization import compact_weights


def compact_archive(
    source: StrPath, destination: StrPath, average_with: Sequence[StrPath] = ()
) -> None:
    """The weights are float32 again once loaded. The models that it holds are compacted too.

    `average_with` are earlier stages of the same model's training; the copy has their mean weights.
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
    """An earlier stage may lack a layer or a table's last rows, whose mean then leaves it out."""
    stages = [model.state_dict()]
    for location in others:
        other = load_archive(str(location)).model
        if not _grew_from(model, other):
            raise ConfigurationError(
                f"{location} has other layers or another vocabulary, so it cannot be averaged."
            )
        stages.append(other.state_dict())
    mean = dict(stages[0])
    for name, tensor in stages[0].items():
        if others and tensor.is_floating_point():
            rows = [torch.atleast_1d(stage[name]) for stage in stages if name in stage]
            counts = pad_sequence([torch.ones_like(own) for own in rows]).sum(1)
            mean[name] = (pad_sequence(rows).sum(1) / counts).view_as(tensor)
    return mean


def _grew_from(model: Model, earlier: Model) -> bool:
    """Whether each weight and each vocabulary entry of `earlier` has the same place in `model`."""
    weights, entries = model.state_dict(), model.vocab.get_token_to_index_vocabulary
    return all(
        earlier.vocab.get_token_to_index_vocabulary(name).items() <= entries(name).items()
        for name in earlier.vocab.get_namespaces()
    ) and all(
        name in weights
        and tensor.shape[1:] == weights[name].shape[1:]
        and tensor.shape[:1] <= weights[name].shape[:1]
        for name, tensor in earlier.state_dict().items()
    )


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
