"""The sentence encoder of Chen et al. 2022."""

from collections.abc import Callable
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn.util import add_positional_features
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.options import LEAK

HeadAttention = Callable[[Tensor], Tensor]
"""From a layer's input, (batch, words, dim), to attention weights, (batch, words, words)."""


class EncoderLayer(nn.Module):
    """u = LN(x); y = u + drop(Attn(u)); v = LN(y); out = v + drop(FFN(v)).

    Unlike in torch's layer, the residuals start after the normalisation, and FFN has three maps.
    A replaced head has values, but no queries or keys.
    """

    def __init__(
        self, dim: int, heads: int, feedforward_dim: int, dropout: float, replaces_head: bool
    ) -> None:
        super().__init__()
        self.replaces_head = replaces_head
        self._head_dim = dim // heads
        self.attention_norm = nn.LayerNorm(dim)
        self.queries_and_keys = nn.Linear(dim, 2 * (heads - replaces_head) * self._head_dim)
        self.values = nn.Linear(dim, dim)
        self.attention_output = nn.Linear(dim, dim)
        self.dropout = Dropout(dropout)
        self.feedforward_norm = nn.LayerNorm(dim)
        self.feedforward = nn.Sequential(
            *(nn.Linear(dim, feedforward_dim), nn.LeakyReLU(LEAK), self.dropout),
            *(nn.Linear(feedforward_dim, feedforward_dim), nn.LeakyReLU(LEAK), self.dropout),
            nn.Linear(feedforward_dim, dim),
        )

    def forward(self, inputs: Tensor, mask: Tensor, replacement: Optional[Tensor]) -> Tensor:
        normed = self.attention_norm(inputs)
        queries, keys = self._split_heads(self.queries_and_keys(normed)).chunk(2, dim=1)
        values = self._split_heads(self.values(normed))
        heads = scaled_dot_product_attention(
            queries,
            keys,
            values[:, : queries.size(1)],
            attn_mask=mask[:, None, None, :],
            dropout_p=self.dropout.p if self.training else 0.0,
        )
        if replacement is not None:
            weights = self.dropout(replacement * mask.unsqueeze(1)).to(values.dtype)
            heads = torch.cat([heads, (weights @ values[:, -1]).unsqueeze(1)], dim=1)
        attended = self.attention_output(heads.transpose(1, 2).flatten(2))
        normed = self.feedforward_norm(normed + self.dropout(attended))
        return normed + self.dropout(self.feedforward(normed))

    def _split_heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (-1, self._head_dim)).transpose(1, 2)


@Seq2SeqEncoder.register("srl_transformer_encoder")
class TransformerEncoder(Seq2SeqEncoder):
    """A leaky-ReLU projection with sinusoidal positions, Transformer layers and a layer norm.

    Args:
        replaced_head_layer: the layer, from 1, in which the caller supplies one head's attention.
        hidden_dim: the size of a state.
        num_layers, num_heads: layers, and attention heads in each.
        feedforward_dim: the inner size of a layer's feed-forward network.
        dropout: within each layer.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int = 200,
        num_layers: int = 8,
        num_heads: int = 8,
        feedforward_dim: int = 800,
        dropout: float = 0.1,
        replaced_head_layer: Optional[int] = None,
    ) -> None:
        super().__init__()
        if hidden_dim % num_heads:
            raise ConfigurationError("hidden_dim must be a multiple of num_heads.")
        if replaced_head_layer is not None and not 1 <= replaced_head_layer <= num_layers:
            raise ConfigurationError(f"replaced_head_layer must be from 1 to {num_layers}.")
        self.replaces_head = replaced_head_layer is not None
        self.projection = nn.Linear(input_dim, hidden_dim)
        self.layers = nn.ModuleList(
            EncoderLayer(hidden_dim, num_heads, feedforward_dim, dropout, n == replaced_head_layer)
            for n in range(1, num_layers + 1)
        )
        self.output_norm = nn.LayerNorm(hidden_dim)

    def get_input_dim(self) -> int:
        return self.projection.in_features

    def get_output_dim(self) -> int:
        return self.projection.out_features

    def is_bidirectional(self) -> bool:
        return False

    def layer_outputs(
        self, inputs: Tensor, mask: Tensor, replaced_head: Optional[HeadAttention] = None
    ) -> list[Tensor]:
        """Each layer's output, (batch, words, hidden_dim), before the final layer norm."""
        projected = nn.functional.leaky_relu(self.projection(inputs), LEAK)
        states = add_positional_features(projected.float())
        outputs = []
        for layer in self.layers:
            replacement = None
            if layer.replaces_head:
                if replaced_head is None:
                    raise ConfigurationError("This model cannot supply a replaced_head_layer.")
                replacement = replaced_head(states)
            states = layer(states, mask, replacement)
            outputs.append(states)
        return outputs

    def forward(
        self, inputs: Tensor, mask: Tensor, replaced_head: Optional[HeadAttention] = None
    ) -> Tensor:
        return self.output_norm(self.layer_outputs(inputs, mask, replaced_head)[-1])
