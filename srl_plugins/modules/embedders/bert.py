"""The encoder of BERT's family, for weights that come from an archive.

transformers takes seconds to import its own classes, and their forward pass waits for the GPU to
learn whether a batch has padding. The weights here have the same names, and give the same states.
"""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from srl_plugins.modules.inference.packed_bert import BERT_FAMILY

_NEEDED_KEYS = {
    *("vocab_size", "max_position_embeddings", "type_vocab_size", "pad_token_id"),
    *("hidden_size", "intermediate_size", "num_attention_heads", "num_hidden_layers"),
    *("hidden_dropout_prob", "attention_probs_dropout_prob", "layer_norm_eps"),
}


def is_plain_bert(config: Mapping[str, Any]) -> bool:
    """Whether `Bert` is the model that a `config.json` describes."""
    return (
        config.get("model_type") in BERT_FAMILY
        and config.keys() >= _NEEDED_KEYS
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class _UndrawnLinear(nn.Linear):
    def reset_parameters(self) -> None:
        """The archive's weights replace these, and drawing them would slow each start."""


def _group(**parts: Any) -> Any:
    group = nn.Module()
    for name, part in parts.items():
        setattr(group, name, part)
    return group


def _norm(config: Any) -> nn.LayerNorm:
    return nn.LayerNorm(config.hidden_size, config.layer_norm_eps)


class BertEmbeddings(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()

        def table(rows: int, padding: int | None = None) -> nn.Embedding:
            zeros = torch.zeros(rows, config.hidden_size)
            return nn.Embedding.from_pretrained(zeros, freeze=False, padding_idx=padding)

        self.word_embeddings = table(config.vocab_size, config.pad_token_id)
        self.position_embeddings = table(config.max_position_embeddings)
        self.token_type_embeddings = table(config.type_vocab_size)
        self.LayerNorm = _norm(config)
        self.dropout = nn.Dropout(config.hidden_dropout_prob)
        self._first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1

    def forward(self, ids: Tensor | None = None, inputs_embeds: Tensor | None = None) -> Tensor:
        vectors = self.word_embeddings(ids) if inputs_embeds is None else inputs_embeds
        positions = self.position_embeddings.weight[self._first_position :][: vectors.size(1)]
        summed = vectors + self.token_type_embeddings.weight[0] + positions
        return self.dropout(self.LayerNorm(summed))


class BertLayer(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        dim, inner = config.hidden_size, config.intermediate_size
        maps = {name: _UndrawnLinear(dim, dim) for name in ("query", "key", "value")}
        self.attention = _group(
            self=_group(**maps, num_attention_heads=config.num_attention_heads),
            output=_group(dense=_UndrawnLinear(dim, dim), LayerNorm=_norm(config)),
        )
        self.intermediate = _group(dense=_UndrawnLinear(dim, inner), intermediate_act_fn=gelu)
        self.output = _group(dense=_UndrawnLinear(inner, dim), LayerNorm=_norm(config))
        self.dropout = nn.Dropout(config.hidden_dropout_prob)
        self._attention_dropout = config.attention_probs_dropout_prob

    def forward(self, states: Tensor, attended: Tensor) -> Tensor:
        """(windows, pieces, dim) and a boolean (windows, 1, 1, pieces) -> the next states."""
        maps, output = self.attention.self, self.attention.output
        query, key, value = (
            own(states).unflatten(-1, (maps.num_attention_heads, -1)).transpose(1, 2)
            for own in (maps.query, maps.key, maps.value)
        )
        dropout = self._attention_dropout if self.training else 0.0
        heads = scaled_dot_product_attention(query, key, value, attended, dropout)
        joined = heads.transpose(1, 2).flatten(2)
        states = output.LayerNorm(self.dropout(output.dense(joined)) + states)
        narrowed = self.output.dense(gelu(self.intermediate.dense(states)))
        return self.output.LayerNorm(self.dropout(narrowed) + states)


class Bert(nn.Module):
    """Is called as transformers' model is. `as_transformers` gives that model itself."""

    def __init__(self, config: SimpleNamespace) -> None:
        super().__init__()
        self._settings = vars(config)
        self.embeddings = BertEmbeddings(config)
        layers = (BertLayer(config) for _ in range(config.num_hidden_layers))
        self.encoder = _group(layer=nn.ModuleList(layers))

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        output_hidden_states: bool = False,
    ) -> SimpleNamespace:
        states = [self.embeddings(input_ids, inputs_embeds)]
        attended = None if attention_mask is None else attention_mask.bool()[:, None, None]
        for layer in self.encoder.layer:
            states = [*(states if output_hidden_states else ()), layer(states[-1], attended)]
        return SimpleNamespace(last_hidden_state=states[-1], hidden_states=tuple(states))

    def as_transformers(self) -> Any:
        """transformers' own model, over the same weights."""
        from transformers import AutoConfig, AutoModel

        model = AutoModel.from_config(AutoConfig.for_model(**self._settings), dtype=torch.float32)
        model.pooler = None
        model.load_state_dict(self.state_dict(keep_vars=True), assign=True)
        return model.to(self.embeddings.LayerNorm.weight.device).train(self.training)

    def __getattr__(self, name: str) -> Any:
        if name in ("config", "save_pretrained", "device", "dtype", "num_parameters"):
            return getattr(self.as_transformers(), name)
        return super().__getattr__(name)
