"""Dependency SRL: the systems of Chen et al. 2022."""

from srl_plugins.models.dependency.distance_mixture import DistanceMixtureModel
from srl_plugins.models.dependency.lisa import LisaModel
from srl_plugins.models.dependency.mixture import MixtureModel
from srl_plugins.models.dependency.multitask import MultitaskModel
from srl_plugins.models.dependency.path_lstm import PathLstmModel
from srl_plugins.models.dependency.pruning import PruningModel
from srl_plugins.models.dependency.syntax_aware import SyntaxAwareModel
from srl_plugins.models.dependency.transformer import TransformerModel

__all__ = [
    "DistanceMixtureModel",
    "LisaModel",
    "MixtureModel",
    "MultitaskModel",
    "PathLstmModel",
    "PruningModel",
    "SyntaxAwareModel",
    "TransformerModel",
]
