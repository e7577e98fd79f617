"""What every model does around its method: precision, losses, metrics and prediction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.modules import TextFieldEmbedder
from allennlp.nn.util import get_mask_from_sequence_lengths
from torch import Tensor

from srl_plugins._moved import alias_methods
from srl_plugins.archive.model import ArchivedModel
from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric
from srl_plugins.modules.embedders.pretrained_encoder import PretrainedEncoder
from srl_plugins.modules.inference.precision import PRECISIONS, automatic_precision, computing_in
from srl_plugins.modules.options import check_choice
from srl_plugins.threads import share_cores


@dataclass
class Batch:
    """One pass over some sentences: what goes in, what is wanted, and what has come out so far.

    A pass that is not `supervised` computes no loss and leaves every metric alone. One that
    `teaches` adds to its predictions what a student can learn from: beliefs, tags and a tree.
    """

    tokens: TextFieldTensors
    sentences: Sequence[Sentence]
    mask: Tensor
    supervised: bool
    decodes: bool
    precision: str
    losses: dict[str, Tensor] = field(default_factory=dict)
    predictions: list[Sentence] = field(default_factory=list)
    teaches: bool = False

    def total_loss(self) -> Tensor:
        total = torch.stack(list(self.losses.values())).sum()
        if not total.isfinite():
            parts = ", ".join(f"{name} {loss.item():.3g}" for name, loss in self.losses.items())
            first = self.sentences[0].source or self.sentences[0].words
            raise FloatingPointError(
                f"The loss is not finite ({parts}) on the batch with {first}. "
                "Lower the learning rate, or set the model's precision to float32."
            )
        return total


class SentenceModel(ArchivedModel):
    """A model from sentences to annotated sentences. Subclasses implement `annotate_batch`.

    Args:
        precision: `float32`, `bfloat16`, or `int8` for a BERT-family encoder on a CPU. `auto` is
            the fastest that the hardware has, but is int8 in `predict` only.
        embedder: the token embedders that turn words into vectors, under `token_embedders`.
    """

    def __init__(
        self, vocab: Vocabulary, embedder: TextFieldEmbedder, precision: str = "auto", **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        share_cores()
        self.embedder = embedder
        self.precision = check_choice("precision", precision, PRECISIONS)
        self.sentence_metrics: list[SentenceMetric] = []

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        alias_methods(cls)

    def annotate_batch(self, batch: Batch) -> None:
        """Adds weighted `losses` if the batch is supervised, and `predictions` if it decodes."""
        raise NotImplementedError

    def forward(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> dict[str, Any]:
        batch = self._pass(self.annotate_batch, tokens, sentences, supervised=True)
        outputs: dict[str, Any] = {"loss": batch.total_loss()}
        if batch.decodes:
            outputs["predictions"] = batch.predictions
            for metric in self.sentence_metrics:
                metric(batch.predictions, sentences)
        return outputs

    @torch.inference_mode()
    def predict(
        self,
        tokens: TextFieldTensors,
        sentences: Sequence[Sentence],
        precision: Optional[str] = None,
        teaches: bool = False,
    ) -> list[Sentence]:
        """Annotates non-empty sentences. It changes no state, so threads may share a model."""
        precision = self.prediction_precision(precision)
        return self._pass(
            self.annotate_batch, tokens, sentences, False, precision, teaches
        ).predictions

    def prediction_precision(self, override: Optional[str] = None) -> str:
        if (precision := override or self.precision) != "auto":
            return precision
        return automatic_precision(next(self.parameters()).device, self._has_int8)

    def skips_padding(self, precision: Optional[str] = None) -> bool:
        is_cpu = next(self.parameters()).is_cpu
        return is_cpu and self._has_int8 and self.prediction_precision(precision) != "float32"

    @cached_property
    def _has_int8(self) -> bool:
        return any(isinstance(m, PretrainedEncoder) and m.has_int8 for m in self.modules())

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training:  # training batches are not decoded
            return {}
        return {
            k: v for metric in self.sentence_metrics for k, v in metric.get_metric(reset).items()
        }

    def _pass(
        self,
        run: Callable[[Batch], None],
        tokens: TextFieldTensors,
        sentences: Sequence[Sentence],
        supervised: bool,
        precision: Optional[str] = None,
        teaches: bool = False,
    ) -> Batch:
        lengths = [len(sentence.words) for sentence in sentences]
        device = next(self.parameters()).device
        mask = get_mask_from_sequence_lengths(torch.tensor(lengths, device=device), max(lengths))
        decodes = not (supervised and self.training)
        batch = Batch(tokens, sentences, mask, supervised, decodes, precision or self.precision)
        batch.teaches = teaches
        with computing_in(batch.precision, device):
            run(batch)
        return batch


alias_methods(SentenceModel)
