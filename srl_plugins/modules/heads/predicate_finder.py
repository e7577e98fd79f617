"""Finding the predicates of a sentence."""

from typing import Optional

from allennlp.common import FromParams, Lazy
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn


class PredicateFinder(nn.Module, FromParams):
    """One logit per word, from the embedder's output.

    Args:
        encoder: adds the context that static vectors lack.
        detach: keeps this task's loss from the shared weights.
    """

    def __init__(
        self, input_dim: int, encoder: Optional[Lazy[Seq2SeqEncoder]] = None, detach: bool = False
    ) -> None:
        super().__init__()
        self.detached = detach
        self.encoder = encoder.construct(input_dim=input_dim) if encoder else None
        self.scorer = nn.Linear(self.encoder.get_output_dim() if self.encoder else input_dim, 1)

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        """(batch, words, dim) -> (batch, words), in float32."""
        states = embedded.detach() if self.detached else embedded
        if self.encoder is not None:
            states = self.encoder(states, mask)
        return self.scorer(states).squeeze(-1).float()
