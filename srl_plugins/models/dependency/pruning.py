"""Argument pruning by the k-order rule (He et al. 2018)."""

from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from srl_plugins.metrics.share import Share
from srl_plugins.models.base import Batch
from srl_plugins.models.dependency.syntax_aware import SyntaxAwareModel
from srl_plugins.models.dependency.transformer import RoleScorer
from srl_plugins.models.srl import Encoded
from srl_plugins.structures.paths import k_order_candidates
from srl_plugins.structures.transfers import to_lists


@Model.register("srl_pruning")
class PruningModel(SyntaxAwareModel):
    """Only words near the predicate's line of ancestors can be arguments.

    Other pairs get the null label and add no loss. A gold argument among them is a miss, and
    `recall_ceiling` is the share that remains.

    Args:
        order: how many levels below the predicate, or below an ancestor, are kept.
        max_up: how many ancestors count; all by default.
    """

    def __init__(
        self, vocab: Vocabulary, order: int = 10, max_up: Optional[int] = None, **kwargs: Any
    ) -> None:
        if min(order, max_up or 0) < 0:
            raise ConfigurationError("order and max_up must be 0 or more.")
        super().__init__(vocab, **kwargs)
        self._rule = order, max_up
        self.recall_ceiling = Share("recall_ceiling")

    def build_role_scorer(self, batch: Batch, encoded: Encoded) -> RoleScorer:
        heads = self.head_positions(batch, self.parse_batch(batch, encoded.states))
        encoded.candidates = k_order_candidates(heads, batch.mask, encoded.predicates, *self._rule)
        if batch.supervised:
            rows = zip(*to_lists(encoded.candidates), encoded.gold, strict=True)
            kept = sum(row[a.start] for row, frame in rows if frame for a in frame.arguments)
            gold = sum(len(frame.arguments) for s in batch.sentences for frame in s.labelled_frames)
            self.recall_ceiling(kept, gold)
        return self.biaffine_scorer(encoded)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return super().get_metrics(reset) | self.recall_ceiling.get_metric(reset)
