"""A control for the mixture model, to show whether it is syntax that helps. In neither paper."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model
from torch import Tensor
from torch.nn.functional import one_hot

from srl_plugins.models.dependency.mixture import MixtureModel
from srl_plugins.structures.predicates import Predicates


@Model.register("srl_distance_mixture")
class DistanceMixtureModel(MixtureModel):
    """The mixture, weighted by how far a word is from its predicate and on which side.

    It has as many classes of distance as the mixture has of patterns, and it still learns to parse.
    So the two differ in nothing but what the weights see.
    """

    def pair_classes(self, heads: Tensor, predicates: Predicates) -> Tensor:
        classes = len(self.mixture_weights.patterns)
        words = torch.arange(heads.size(1), device=heads.device)
        distances = words - predicates.position.unsqueeze(1)
        return one_hot((distances + classes // 2).clamp(0, classes - 1), classes).float()

    def component_table(self, max_up: int = 5, max_down: int = 3) -> list[dict[str, Any]]:
        raise ConfigurationError("This model's components go by distance, and not by hop pattern.")
