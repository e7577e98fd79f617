"""What every model does around its method: precision, losses, metrics and prediction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from torch import Tensor

from srl_plugins.archive.model import ArchivedModel
from srl_plugins.corpus import Sentence
from srl_plugins.metrics.base import SentenceMetric
from srl_plugins.models.teaching import add_beliefs, add_tags
from srl_plugins.modules.embedders.pretrained_encoder import PretrainedEncoder
from srl_plugins.modules.inference.precision import PRECISIONS, automatic_precision, computing_in
from srl_plugins.modules.inference.threads import usable_cores, using_cores
from srl_plugins.modules.options import check_choice
from srl_plugins.structures.transfers import to_device

if TYPE_CHECKING:
    from srl_plugins.models.srl import Encoded


@dataclass
class Batch:
    """One pass over some sentences: what goes in, what is wanted, and what has come out so far.

    A pass that is not `supervised` computes no loss and leaves every metric alone. One that
    `teaches` adds to its predictions what a student can learn from: beliefs, tags and a tree.
    `embedded` has the words' vectors and `encoded` the encoder's results, once they are computed.
    A model that `votes` leads an ensemble.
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
    embedded: Optional[Tensor] = None
    votes: bool = False
    encoded: Optional["Encoded"] = None

    @property
    def believes(self) -> bool:
        """Whether its frames get beliefs."""
        return self.teaches or self.votes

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


class StartedTokens(dict[str, dict[str, Tensor]]):
    """Tokens that are on the device, with the batch whose work has begun there."""

    batch: Batch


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
        _refuse_hidden_hooks(type(self))
        self.embedder = embedder
        self.precision = check_choice("precision", precision, PRECISIONS)
        self.sentence_metrics: list[SentenceMetric] = []
        self.vote: Optional[Callable[[Batch], list[Sentence]]] = None  # set by `srl_ensemble`

    @classmethod
    def _load(cls, *args: Any, **kwargs: Any) -> Model:
        with using_cores(usable_cores()):
            return super()._load(*args, **kwargs)

    def annotate_batch(self, batch: Batch) -> None:
        """Adds weighted `losses` if the batch is supervised, and `predictions` if it decodes."""
        raise NotImplementedError

    def _annotate(self, batch: Batch) -> None:
        batch.votes = batch.decodes and self.vote is not None
        self.annotate_batch(batch)
        if batch.believes:
            add_beliefs(batch)
        if batch.teaches:
            add_tags(self, batch)
        if self.vote is not None and batch.votes:
            batch.predictions = self.vote(batch)
        self._finish(batch)

    def _finish(self, batch: Batch) -> None:
        """The step after any vote."""

    def forward(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> dict[str, Any]:
        batch = self._pass(self._annotate, tokens, sentences, supervised=True)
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
        return self._pass(self._annotate, tokens, sentences, False, precision, teaches).predictions

    @torch.inference_mode()
    def begin(
        self,
        tokens: TextFieldTensors,
        sentences: Sequence[Sentence],
        precision: Optional[str] = None,
        teaches: bool = False,
    ) -> TextFieldTensors:
        """Gives a GPU the start of `predict`'s work, and at once returns tokens for that call."""
        precision = self.prediction_precision(precision)
        batch = self._pass(self.begin_batch, tokens, sentences, False, precision, teaches)
        started = StartedTokens(batch.tokens)
        started.batch = batch
        return started

    def begin_batch(self, batch: Batch) -> None:
        """Does whatever part of `annotate_batch` needs no wait for the device."""

    def prediction_precision(self, override: Optional[str] = None) -> str:
        if (precision := override or self.precision) != "auto":
            return precision
        return automatic_precision(self.device, self._has_int8)

    def skips_padding(self, precision: Optional[str] = None) -> bool:
        is_cpu = self.device.type == "cpu"
        return is_cpu and self._has_int8 and self.prediction_precision(precision) != "float32"

    @property
    def device(self) -> torch.device:
        """Where its weights are."""
        return next(filter(torch.is_tensor, self._weighted_part._parameters.values())).device

    @cached_property
    def _weighted_part(self) -> torch.nn.Module:
        """Found once, since `parameters` walks the tree of modules on every call."""
        return next(part for part in self.modules() if list(part.parameters(recurse=False)))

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
        device = self.device
        if isinstance(tokens, StartedTokens):
            batch = tokens.batch
        else:
            tokens, mask = _on_device(tokens, sentences, device)
            decodes = not (supervised and self.training)
            batch = Batch(tokens, sentences, mask, supervised, decodes, precision or self.precision)
            batch.teaches = teaches
        with computing_in(batch.precision, device):
            run(batch)
        return batch


def _refuse_hidden_hooks(model: type) -> None:
    """A mixin that is listed after a model's class would never be called."""
    place = model.__mro__.index(SentenceModel) + 1
    ours = (base for base in model.__mro__[:place] if base.__module__.startswith("srl_plugins."))
    methods = {name for base in ours for name in vars(base) if not name.startswith("_")}
    for mixin in (base for base in model.__mro__[place:] if base not in SentenceModel.__mro__):
        if hooks := sorted(methods.intersection(vars(mixin))):
            raise ConfigurationError(
                f"{model.__name__} would never call {mixin.__name__}.{hooks[0]}. "
                f"List {mixin.__name__} first among its bases."
            )


def _on_device(
    tokens: TextFieldTensors, sentences: Sequence[Sentence], device: torch.device
) -> tuple[TextFieldTensors, Tensor]:
    """The tokens and the (batch, words) mask, in one copy."""
    lengths = torch.tensor([len(sentence.words) for sentence in sentences])
    mask = torch.arange(int(lengths.max())) < lengths.unsqueeze(1)
    moved = iter(to_device(device, *(t for own in tokens.values() for t in own.values()), mask))
    return {name: {key: next(moved) for key in own} for name, own in tokens.items()}, next(moved)
