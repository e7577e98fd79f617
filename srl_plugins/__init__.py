"""Syntax-aware semantic role labeling, as an AllenNLP plugin.

This file imports nothing heavy, so that `corpus` and `scoring` work without loading torch.
AllenNLP imports the submodules, which registers their classes.
"""

from importlib import metadata


def _refuse_overwritten_allennlp() -> None:
    for name in ("allennlp", "allennlp-models"):
        if any(metadata.distributions(name=name)):
            raise ImportError(
                f"PyPI's '{name}' is installed, and shares its files with the patched copy that "
                "srl_plugins carries. Run 'pip uninstall allennlp allennlp-models srl_plugins', "
                "then install srl_plugins again."
            )


_refuse_overwritten_allennlp()
