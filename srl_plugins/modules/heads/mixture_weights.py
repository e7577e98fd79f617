"""The mixture over hop patterns (Chen et al. 2022, section 4)."""

import torch
from torch import Tensor, nn

from srl_plugins.structures.hop_patterns import window_patterns

OBJECTIVES = ("elbo", "renormalised")


class MixtureWeights(nn.Module):
    """w = softmax(MLP(sum over patterns of mass * E[pattern])). The mean comes before the MLP."""

    def __init__(
        self, components: int, max_up: int, max_down: int, pattern_dim: int, hidden_dim: int
    ) -> None:
        super().__init__()
        classes = len(window_patterns(max_up, max_down)) + 1
        self.patterns = nn.Parameter(nn.init.orthogonal_(torch.empty(classes, pattern_dim)))
        self.mlp = nn.Sequential(
            nn.Linear(pattern_dim, hidden_dim), nn.ReLU(), nn.Linear(hidden_dim, components)
        )

    def forward(self, masses: Tensor) -> Tensor:
        """(..., patterns + 1) -> (..., components), in float32."""
        return self.mlp(masses @ self.patterns).float().softmax(-1)


def mix(scores: Tensor, weights: Tensor, rule: str) -> Tensor:
    """Joins scores z, (..., components, labels), by weights w, (..., components).

    - `elbo`, the paper's bound on log P(r):     q(r) = sum_c w_c log softmax(z_c)_r
    - `renormalised`, as in the authors' code:   log softmax(q) = log softmax(sum_c w_c z_c)
    - `marginal`, log P(r) itself:               log sum_c w_c softmax(z_c)_r

    The first two rank the labels of a pair alike, but their gradients differ.
    """
    if rule == "marginal":
        return (weights.log().unsqueeze(-1) + scores.log_softmax(-1)).logsumexp(-2)
    if rule == "elbo":
        return (weights.unsqueeze(-1) * scores.log_softmax(-1)).sum(-2)
    return (weights.unsqueeze(-1) * scores).sum(-2).log_softmax(-1)
