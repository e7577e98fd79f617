"""BERT's forward pass for inference on a CPU, without padding and with low-precision weights."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear, scaled_dot_product_attention

from srl_plugins.modules.inference.int8_linear import Avx2Linear, Int8Linear
from srl_plugins.modules.inference.precision import int8_instructions
from srl_plugins.structures.batching import group_under_budget
from srl_plugins.structures.quantization import quantize_rows  # noqa: F401 (public here too)

BERT_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
# Larger matrices leave the processor's cache, and their memory is unmapped after each use.
_PIECES_PER_THREAD = 256
# oneDNN's AVX2 product rearranges the weights on every call, which costs more than that.
_AVX2_PIECES_PER_THREAD = 2048


def is_bert(config: Any) -> bool:
    return config.model_type in BERT_FAMILY and not getattr(config, "is_decoder", False)


class PackedLayer:
    """A copy of one transformers `BertLayer`, with its query, key and value maps joined."""

    def __init__(self, layer: Any, precision: str) -> None:
        def joined(*maps: torch.nn.Linear) -> Callable[[Tensor], Tensor]:
            weight = torch.cat([own.weight.detach() for own in maps])
            bias = torch.cat([own.bias.detach() for own in maps])
            if precision == "int8":
                return (Avx2Linear if int8_instructions() == "avx2" else Int8Linear)(weight, bias)
            weight, bias = weight.bfloat16(), bias.bfloat16()
            return lambda inputs: linear(inputs, weight, bias)

        attention = layer.attention.self
        self._heads = attention.num_attention_heads
        self._attention_input = joined(attention.query, attention.key, attention.value)
        self._attention_output = joined(layer.attention.output.dense)
        self._attention_norm = layer.attention.output.LayerNorm
        self._widen, self._narrow = joined(layer.intermediate.dense), joined(layer.output.dense)
        self._activation = layer.intermediate.intermediate_act_fn
        self._norm = layer.output.LayerNorm

    def __call__(
        self, states: Tensor, runs: list[tuple[int, int]], rows: Tensor | None = None
    ) -> Tensor:
        """(pieces, dim) -> the same, or only those `rows`.

        `runs` lists (count, length) for the windows, in order.
        """
        sizes = [count * length for count, length in runs]
        attended = torch.empty_like(states)
        parts = zip(self._attention_input(states).split(sizes), attended.split(sizes), strict=True)
        for shape, (inputs, outputs) in zip(runs, parts, strict=True):
            query, key, value = inputs.view(*shape, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            by_head = outputs.view(*shape, self._heads, -1).transpose(1, 2)
            by_head.copy_(scaled_dot_product_attention(query, key, value))
        if rows is not None:
            attended, states = attended.index_select(0, rows), states.index_select(0, rows)
        states = self._attention_norm(self._attention_output(attended).add_(states))
        return self._norm(self._narrow(self._activation(self._widen(states))).add_(states))


class PackedBert:
    """Runs a copy of a BERT-family encoder's layers, in `bfloat16` or `int8`, without gradients.

    transformers' own pass spends time on padding, on masks and on casting weights for each batch.
    Here the pieces of all windows form one matrix, and windows of equal length attend together.
    """

    def __init__(self, transformer: Any, precision: str) -> None:
        self._embeddings = transformer.embeddings
        self._layers = [PackedLayer(layer, precision) for layer in transformer.encoder.layer]
        self._dtype = torch.float32 if precision == "int8" else torch.bfloat16
        uses_avx2 = precision == "int8" and int8_instructions() == "avx2"
        self._pieces_per_thread = _AVX2_PIECES_PER_THREAD if uses_avx2 else _PIECES_PER_THREAD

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
                own.index_select(0, rows) for own in outputs[len(outputs) + 1 - last_layers :]
            ]
            last = self._layers[-1](outputs[-1], runs, rows)
            padded.index_copy_(0, places[rows], torch.cat([*earlier, last], dim=1))
        return padded.unflatten(0, ids.shape)
