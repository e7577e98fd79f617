"""Syntax-aware semantic role labeling, as an AllenNLP plugin.

This file imports nothing heavy, so that `corpus` and `scoring` work without loading torch.
AllenNLP imports the submodules, which registers their classes.
"""

from importlib import import_module, metadata
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from srl_plugins.predictors.inputs import InputError
    from srl_plugins.predictors.labeller import Labeller
    from srl_plugins.results import (
        LabelledArgument,
        LabelledFrame,
        LabelledSentence,
        LabelledText,
    )

    __version__: str

__all__ = [
    "InputError",
    "LabelledArgument",
    "LabelledFrame",
    "LabelledSentence",
    "LabelledText",
    "Labeller",
    "__version__",
    "load",
]


def load(
    archive: str | PathLike[str] = "srl://en", cuda_device: int | None = None, **options: Any
) -> "Labeller":
    """A model to call on text: by default the ready English one, on a GPU if there is one.

    `options` are those of the predictor `srl_frames`, such as `verbs_only` and `precision`.
    """
    predictors = import_module("srl_plugins.predictors")
    return predictors.Labeller.from_path(archive, cuda_device, **options)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return metadata.version(__name__)
    if name in __all__:
        return getattr(import_module("srl_plugins.predictors"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _refuse_overwritten_allennlp() -> None:
    for name in ("allennlp", "allennlp-models"):
        if any(metadata.distributions(name=name)):
            raise ImportError(
                f"PyPI's '{name}' is installed, and shares its files with the patched copy that "
                "srl_plugins carries. Run 'pip uninstall allennlp allennlp-models srl_plugins', "
                "then install srl_plugins again."
            )


_refuse_overwritten_allennlp()
