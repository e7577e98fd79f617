"""Syntax-aware semantic role labeling, as an AllenNLP plugin.

This file imports nothing heavy, so that `corpus` and `scoring` work without loading torch.
AllenNLP imports the submodules, which registers their classes.
"""

from importlib import metadata
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from srl_plugins.predictors.labeller import Labeller


def load(
    archive: str | PathLike[str] = "srl://en", cuda_device: int | None = None, **options: Any
) -> "Labeller":
    """A model to call on text: by default the ready English one, on a GPU if there is one.

    `options` are those of the predictor `srl_frames`, such as `verbs_only` and `precision`.
    """
    from srl_plugins.predictors.labeller import Labeller

    return Labeller.from_path(archive, cuda_device, **options)


def _refuse_overwritten_allennlp() -> None:
    for name in ("allennlp", "allennlp-models"):
        if any(metadata.distributions(name=name)):
            raise ImportError(
                f"PyPI's '{name}' is installed, and shares its files with the patched copy that "
                "srl_plugins carries. Run 'pip uninstall allennlp allennlp-models srl_plugins', "
                "then install srl_plugins again."
            )


_refuse_overwritten_allennlp()
