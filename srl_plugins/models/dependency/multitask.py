"""The baseline that also learns to parse."""

from dataclasses import replace
from typing import Any

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from srl_plugins.metrics.attachment import AttachmentMetric
from srl_plugins.models.base import Batch
from srl_plugins.models.dependency.transformer import RoleScorer, TransformerModel
from srl_plugins.models.srl import Encoded
from srl_plugins.modules import namespaces
from srl_plugins.modules.heads.biaffine_parser import BiaffineParser, Parse
from srl_plugins.structures.tree_decoding import best_trees


@Model.register("srl_multitask")
class MultitaskModel(TransformerModel):
    """Adds a biaffine parser on the same encoder states. Its output is not used for SRL.

    loss = role + arc_weight * arc + relation_weight * relation

    Args:
        parser: the keys of `BiaffineParser`.
        arc_weight, relation_weight: of the parser's two losses.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        parser: Lazy[BiaffineParser] = Lazy(BiaffineParser),
        arc_weight: float = 0.2,
        relation_weight: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not namespaces.entries(vocab, namespaces.RELATIONS):
            raise ConfigurationError(
                "This model learns to parse, but the training data has no trees. "
                "Fill in the head column, or train srl_transformer."
            )
        self.parser = parser.construct(vocab=vocab, input_dim=self.encoder.get_output_dim())
        self._arc_weight, self._relation_weight = arc_weight, relation_weight
        self.sentence_metrics.append(AttachmentMetric())

    def build_role_scorer(self, batch: Batch, encoded: Encoded) -> RoleScorer:
        if batch.supervised or batch.teaches:
            self.parse_batch(batch, encoded.states)
        return self.biaffine_scorer(encoded)

    def parse_batch(self, batch: Batch, states: Tensor) -> Parse:
        """Runs the parser; in a supervised pass, also adds its losses and the trees to score."""
        parse: Parse = self.parser(states, batch.mask)
        if batch.supervised:
            arc, relation = self.parser.losses(parse, [s.tree for s in batch.sentences])
            is_sum = self._role_loss_per == "batch"
            scale = sum(len(s.words) for s in batch.sentences if s.tree) if is_sum else 1
            batch.losses["arc"] = self._arc_weight * scale * arc
            batch.losses["relation"] = self._relation_weight * scale * relation
        if batch.teaches or (batch.supervised and batch.decodes):
            scores = parse.arc_scores
            heads = best_trees(scores, batch.mask) if batch.teaches else scores.argmax(-1)
            pairs = zip(batch.predictions, self.parser.trees(parse, heads), strict=True)
            batch.predictions = [replace(sentence, tree=tree) for sentence, tree in pairs]
        return parse
