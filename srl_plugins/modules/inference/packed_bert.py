"""BERT's forward pass for inference on a CPU, without padding and with low-precision weights."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear, scaled_dot_product_attention

from srl_plugins.modules.inference.int8_linear import CentredLinear
from srl_plugins.modules.inference.precision import int8_kernel
from srl_plugins.structures.batching import group_under_budget

BERT_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
# Larger matrices leave the processor's cache, and their memory is unmapped after each use.
_BFLOAT16_PIECES_PER_THREAD = 256
_WIDE = 768
_PROBE_PIECES = 48


def is_bert(config: Any) -> bool:
    return config.model_type in BERT_FAMILY and not getattr(config, "is_decoder", False)


def has_huge_activations(config: Any) -> bool:
    """Whether int8 needs `CentredLinear`, as in a wide RoBERTa. Others would only lose time."""
    return config.model_type != "bert" and config.hidden_size >= _WIDE


def _norm(module: torch.nn.LayerNorm) -> Callable[[Tensor], Tensor]:
    """The module's function, without the cost of a module's call."""
    arguments = module.normalized_shape, module.weight, module.bias, module.eps
    return lambda states: torch.layer_norm(states, *arguments)


def _probe_ids(vocabulary_size: int) -> Tensor:
    """(1, pieces) between RoBERTa's <s> and </s>, most of them among its common first pieces."""
    ids = torch.logspace(0, 1, _PROBE_PIECES, base=vocabulary_size - 4).long() + 3
    ids[0], ids[-1] = 0, 2
    return ids.unsqueeze(0)


class PackedLayer:
    """A copy of one transformers `BertLayer`, with its query, key and value maps joined."""

    def __init__(
        self, layer: Any, precision: str, weight_of: Callable[[Any], Tensor], centred: bool
    ) -> None:
        def joined(*maps: torch.nn.Linear) -> Callable[[Tensor], Tensor]:
            weight = torch.cat(list(map(weight_of, maps)))
            bias = torch.cat([part.bias for part in maps])
            if centred:
                return CentredLinear(int8_kernel(), weight, bias)
            if precision == "int8":
                return int8_kernel()(weight, bias)
            weight, bias = weight.bfloat16(), bias.bfloat16()
            return lambda inputs: linear(inputs, weight, bias)

        attention = layer.attention.self
        self._heads = attention.num_attention_heads
        self._attention_input = joined(attention.query, attention.key, attention.value)
        self._attention_output = joined(layer.attention.output.dense)
        self._attention_norm = _norm(layer.attention.output.LayerNorm)
        self._widen, self._narrow = joined(layer.intermediate.dense), joined(layer.output.dense)
        self._activation = layer.intermediate.intermediate_act_fn
        self._norm = _norm(layer.output.LayerNorm)

    def __call__(
        self, states: Tensor, runs: list[tuple[int, int]], rows: Tensor | None = None
    ) -> Tensor:
        """(pieces, dim) -> the same, or only those `rows`.

        `runs` lists (count, length) for the windows, in order.
        """
        inputs = self._attention_input(states)
        if len(runs) == 1:
            attended = self._attend(inputs, *runs)
        else:
            parts = inputs.split([count * length for count, length in runs])
            attended = torch.cat(list(map(self._attend, parts, runs)))
        if rows is not None:
            attended, states = attended.index_select(0, rows), states.index_select(0, rows)
        states = self._attention_norm(self._attention_output(attended).add_(states))
        return self._norm(self._narrow(self._activation(self._widen(states))).add_(states))

    def _attend(self, inputs: Tensor, run: tuple[int, int]) -> Tensor:
        """(count * length, 3 * dim) -> (count * length, dim)."""
        query, key, value = inputs.view(*run, 3, self._heads, -1).permute(2, 0, 3, 1, 4).unbind()
        heads = scaled_dot_product_attention(query, key, value)
        return heads.transpose(1, 2).reshape(inputs.size(0), -1)


class PackedBert:
    """Runs a copy of a BERT-family encoder's layers, in `bfloat16` or `int8`, without gradients.

    transformers' own pass spends time on padding, on masks and on casting weights for each batch.
    Here the pieces of all windows form one matrix, and windows of equal length attend together.
    `weight_of` gives a linear map's weights. They are packed a map at a time, to save memory.
    With `centred`, int8 maps are `CentredLinear`.
    """

    @torch.no_grad()
    @torch.autocast("cpu", enabled=False)
    def __init__(
        self,
        transformer: Any,
        precision: str,
        weight_of: Callable[[Any], Tensor] = attrgetter("weight"),
        centred: bool = False,
    ) -> None:
        self._embeddings = transformer.embeddings
        centred &= precision == "int8"
        # The centres come from a fixed window, so that no result depends on earlier input.
        ids = _probe_ids(self._embeddings.word_embeddings.num_embeddings)
        probe = self._embeddings(ids)[0] if centred else None
        self._layers = []
        for layer in transformer.encoder.layer:
            self._layers.append(packed := PackedLayer(layer, precision, weight_of, centred))
            if probe is not None:
                probe = packed(probe, [(1, len(probe))])
        self._dtype = torch.float32 if precision == "int8" else torch.bfloat16
        self._pieces_per_thread = (
            int8_kernel().rows_per_thread if precision == "int8" else _BFLOAT16_PIECES_PER_THREAD
        )

    @torch.no_grad()
    @torch.autocast("cpu", enabled=False)
    def __call__(
        self,
        ids: Tensor,
        attended: Tensor,
        last_layers: int = 1,
        inputs: Tensor | None = None,
        wanted: Tensor | None = None,
    ) -> Tensor:
        """Two (windows, pieces), padded at the end -> (windows, pieces, last_layers * dim).

        `inputs`, (windows, pieces, dim), replace the vectors that the ids would look up.
        Pieces that `wanted`, (windows, pieces), leaves out skip most of the last layer: they get 0.
        """
        embedded = (
            self._embeddings(ids) if inputs is None else self._embeddings(inputs_embeds=inputs)
        )
        embedded = embedded.flatten(0, 1).to(self._dtype)
        padded = embedded.new_zeros(ids.numel(), last_layers * embedded.size(1))
        lengths = attended.sum(1).tolist()
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        wanted = (attended if wanted is None else wanted).flatten()
        budget = self._pieces_per_thread * torch.get_num_threads()
        for group in group_under_budget(order, lengths, budget):
            runs = [(len(list(run)), size) for size, run in groupby(group, lengths.__getitem__)]
            windows = torch.tensor(group)
            row, column = attended[windows].nonzero(as_tuple=True)
            places = windows[row] * ids.size(1) + column
            outputs = [embedded.index_select(0, places)]
            for layer in self._layers[:-1]:
                outputs = [*outputs, layer(outputs[-1], runs)][-last_layers:]
            (rows,) = wanted[places].nonzero(as_tuple=True)
            earlier = [
                kept.index_select(0, rows) for kept in outputs[len(outputs) + 1 - last_layers :]
            ]
            last = self._layers[-1](outputs[-1], runs, rows)
            padded.index_copy_(0, places[rows], torch.cat([*earlier, last], dim=1))
        return padded.unflatten(0, ids.shape)
