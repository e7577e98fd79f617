"""The mixture model of Chen et al. 2022."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor
from torch.nn.functional import one_hot

from srl_plugins.metrics.component_usage import ComponentUsage
from srl_plugins.models.base import Batch
from srl_plugins.models.dependency.syntax_aware import SyntaxAwareModel
from srl_plugins.models.dependency.transformer import RoleScorer
from srl_plugins.models.srl import Encoded
from srl_plugins.modules.heads.mixture_weights import OBJECTIVES, MixtureWeights, mix
from srl_plugins.modules.inference.precision import computing_in
from srl_plugins.modules.options import check_choice
from srl_plugins.structures.hop_patterns import expected_hop_patterns, window_patterns
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import to_host
from srl_plugins.structures.tree_decoding import best_trees


@Model.register("srl_mixture")
class MixtureModel(SyntaxAwareModel):
    """Multitask with several role biaffines, weighted by the hop pattern of each pair.

    The patterns are expected under the parser's own head distribution, in training too. That
    distribution is detached, so no role loss reaches the arc scorer.

    Args:
        objective: `elbo` or `renormalised`; see `modules.heads.mixture_weights.mix`.
        max_up, max_down: the window of patterns. All longer ones share one class.
        pattern_dim, weight_hidden_dim: sizes in the network that gives the weights.
        inference: labels are ranked by the `objective` (the paper), or by the true `marginal`.
        backpropagate_to_parser: lets the role loss reach the arc scorer after all.
        components: how many role scorers there are.
        patterns: `expected` (the authors' code), or read from the parser's best `tree` (the paper).
        orthogonal_patterns: their embeddings start so (the paper), or else at random (the code).
    """

    def __init__(
        self,
        vocab: Vocabulary,
        components: int = 5,
        objective: str = "renormalised",
        max_up: int = 8,
        max_down: int = 4,
        pattern_dim: int = 64,
        weight_hidden_dim: int = 512,
        inference: str = "objective",
        backpropagate_to_parser: bool = False,
        patterns: str = "expected",
        orthogonal_patterns: bool = True,
        **kwargs: Any,
    ) -> None:
        if components < 1 or min(max_up, max_down) < 0:
            raise ConfigurationError("components must be 1 or more, max_up and max_down 0 or more.")
        super().__init__(vocab, **kwargs)
        self._objective = check_choice("objective", objective, OBJECTIVES)
        self._inference = check_choice("inference", inference, ("objective", "marginal"))
        self._backpropagate = backpropagate_to_parser
        self._patterns = check_choice("patterns", patterns, ("expected", "tree"))
        if backpropagate_to_parser and patterns == "tree":
            raise ConfigurationError("No gradient passes through a tree. Use expected patterns.")
        self.role_classifier = self._role_biaffine(components=components)
        self._window = max_up, max_down
        self.mixture_weights = MixtureWeights(
            components, max_up, max_down, pattern_dim, weight_hidden_dim
        )
        if not orthogonal_patterns:
            torch.nn.init.xavier_uniform_(self.mixture_weights.patterns)
        self.component_usage = ComponentUsage(components)

    def build_role_scorer(self, batch: Batch, encoded: Encoded) -> RoleScorer:
        parse = self.parse_batch(batch, encoded.states)
        heads = self.head_distribution(batch, parse)
        if self._patterns == "tree" and not self.needs_tree:
            best = best_trees(parse.arc_scores, batch.mask)
            heads = one_hot(best, best.size(1)).float() * batch.mask.unsqueeze(-1)
        heads = heads if self._backpropagate else heads.detach()
        rule = "marginal" if batch.decodes and self._inference == "marginal" else self._objective
        vectors = self.role_projection(encoded.states)

        def score(predicates: Predicates) -> Tensor:
            with computing_in("float32", heads.device):
                masses = self.pair_classes(heads, predicates)
            weights = self.mixture_weights(masses)
            if batch.supervised:
                known, mask, rows = to_host(weights, batch.mask, predicates.sentence)
                self.component_usage(known[mask[rows]])
            return mix(self.role_classifier(*vectors, predicates), weights, rule)

        return score

    def pair_classes(self, heads: Tensor, predicates: Predicates) -> Tensor:
        """What the weights depend on: (batch, words, words) -> (N, words, patterns + 1) masses."""
        return expected_hop_patterns(heads, predicates, *self._window)

    def component_table(self, max_up: int = 5, max_down: int = 3) -> list[dict[str, Any]]:
        """The weights that each pure hop pattern gets, and its likeliest component (table 3)."""
        patterns = window_patterns(*self._window)
        pure = torch.eye(len(patterns) + 1, device=self.mixture_weights.patterns.device)
        weights = self.mixture_weights(pure).tolist()
        rows = dict(zip(patterns, weights, strict=False))
        table = []
        for up, down in sorted(window_patterns(max_up, max_down)):
            row = rows.get((up, down), weights[-1])
            table.append({"up": up, "down": down, "component": row.index(max(row)), "weights": row})
        return table

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return super().get_metrics(reset) | self.component_usage.get_metric(reset)
