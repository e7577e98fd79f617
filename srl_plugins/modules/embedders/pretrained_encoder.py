"""Word vectors from any Hugging Face encoder."""

import re
from contextlib import nullcontext
from threading import Lock
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import ScalarMix, TokenEmbedder
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from srl_plugins.modules.embedders import encoder_weights
from srl_plugins.modules.embedders.adapters import Adapters, merged_weight
from srl_plugins.modules.embedders.vector_cache import VectorCache
from srl_plugins.modules.embedders.wordpieces import mask_id
from srl_plugins.modules.inference.packed_bert import PackedBert, has_huge_activations, is_bert
from srl_plugins.modules.inference.precision import current_precision
from srl_plugins.modules.options import check_choice
from srl_plugins.structures.transfers import to_device, to_host
from srl_plugins.text.word_shapes import SHAPES

_DROPOUT_KEY = re.compile(r"(?<!classifier_)dropout(_prob|_rate)?$")
_PACKING = Lock()


@TokenEmbedder.register("srl_pretrained_encoder")
class PretrainedEncoder(TokenEmbedder):
    """Encodes the windows of `srl_wordpieces` and pools the pieces of each word.

    Unlike AllenNLP's transformer embedders, it loads from an archive without the original model.

    Args:
        fine_tune: if false, the encoder is frozen and its dropout is off.
        pooling: a word's `first` piece, or the `mean` of its pieces.
        mixed_layers: how many of the last layers to mix, with learned softmax weights.
        mix_gamma: the mix also has a learned scale. Xia et al.'s has none.
        cache: a frozen encoder's vectors are kept on disk during training.
        cache_folder: by default `srl_vectors` in AllenNLP's cache.
        restoring: set when an archive is loaded, whose weights replace the pretrained ones.
        layers: keeps only the encoder's first layers.
        word_dropout: the chance that training hides a word, by masking all of its pieces.
        letter_case: adds a vector for its word's case to each piece, for an uncased encoder. The
            indexer needs the key of the same name.
        dropout: replaces the rates of the encoder's own dropout layers.
        model_name: the name of a Hugging Face model, or the folder of one.
        adapters: the keys of `Adapters`. They are trained in place of the encoder's weights.
        store_weights: if false, archives and checkpoints leave out the unchanged weights of a
            frozen or adapted encoder, and hold its name and digest instead.
    """

    def __init__(
        self,
        model_name: str,
        fine_tune: bool = True,
        pooling: str = "first",
        mixed_layers: int = 1,
        cache: bool = True,
        cache_folder: Optional[str] = None,
        serialization_dir: Optional[str] = None,
        restoring: bool = False,
        layers: Optional[int] = None,
        word_dropout: float = 0.0,
        letter_case: bool = False,
        dropout: Optional[float] = None,
        mix_gamma: bool = True,
        adapters: Optional[Adapters] = None,
        store_weights: bool = True,
    ) -> None:
        super().__init__()
        self._pooling = check_choice("pooling", pooling, ("first", "mean"))
        self._fine_tune = fine_tune
        if adapters and not fine_tune:
            raise ConfigurationError("adapters are trained, so they need fine_tune.")
        if fine_tune and not (adapters or store_weights):
            raise ConfigurationError(
                "Only a frozen or adapted encoder can do without store_weights."
            )
        plain = restoring and store_weights and not adapters
        config = encoder_weights.stored_config(model_name, serialization_dir, plain)
        if layers is not None:
            if not 1 <= layers <= config.num_hidden_layers:
                raise ConfigurationError(f"layers must be from 1 to {config.num_hidden_layers}.")
            config.num_hidden_layers = layers
        if dropout is not None:
            for key in filter(_DROPOUT_KEY.search, list(vars(config))):
                setattr(config, key, dropout)
        if letter_case and not fine_tune:
            raise ConfigurationError("letter_case needs a fine-tuned encoder.")
        self._word_dropout = word_dropout
        self._mask_id: Any = getattr(config, "mask_token_id", None)
        if word_dropout and self._mask_id is None:
            self._mask_id = mask_id(model_name, serialization_dir)
        if word_dropout and (self._mask_id is None or not fine_tune):
            raise ConfigurationError("word_dropout needs a fine-tuned encoder with a mask token.")
        if not store_weights:
            transformer = encoder_weights.referenced_encoder(model_name, config, serialization_dir)
        elif restoring:
            transformer = encoder_weights.empty_encoder(config)
        else:
            transformer = encoder_weights.pretrained_encoder(model_name, config)
        self.transformer = transformer.requires_grad_(fine_tune)
        if adapters:
            adapters.add_to(transformer, config.num_hidden_layers)
        if not store_weights:
            encoder_weights.leave_out_frozen_weights(transformer)
        if not 1 <= mixed_layers <= config.num_hidden_layers + 1:
            raise ConfigurationError(
                f"mixed_layers must be from 1 to {config.num_hidden_layers + 1}."
            )
        self._layers = mixed_layers
        self.shapes = None
        if letter_case:
            dim = self.transformer.get_input_embeddings().embedding_dim
            self.shapes = nn.Embedding.from_pretrained(torch.zeros(len(SHAPES), dim), freeze=False)
        self._cache = None
        if cache and not (fine_tune or restoring):
            self._cache = VectorCache(self.transformer, f"{mixed_layers} {pooling}", cache_folder)
        self.layer_mix = ScalarMix(mixed_layers) if mixed_layers > 1 else None
        if self.layer_mix is not None:
            self.layer_mix.gamma.requires_grad_(mix_gamma)
        self._output_dim: int = config.hidden_size
        self.has_int8 = is_bert(config)
        self._centred = has_huge_activations(config)
        self._packed: dict[str, PackedBert] = {}
        self.register_load_state_dict_post_hook(_forget_packed)
        self.train()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_packed": {}}  # they suit this processor alone

    def get_output_dim(self) -> int:
        return self._output_dim

    def train(self, mode: bool = True) -> "PretrainedEncoder":
        super().train(mode)
        self.transformer.train(mode and self._fine_tune)
        self._packed.clear()  # they hold copies of weights that training changes
        return self

    def forward(
        self,
        piece_ids: Tensor,
        positions: Tensor,
        word_numbers: Tensor,
        shapes: Optional[Tensor] = None,
    ) -> Tensor:
        """The indexer's (batch, pieces) tensors -> (batch, words, dim)."""
        if (shapes is None) != (self.shapes is None):
            raise ConfigurationError("Set letter_case in both the indexer and the encoder.")
        if self.training and self._word_dropout:
            _, numbers = to_host(positions, word_numbers)
            hidden = torch.rand(len(piece_ids), int(numbers.max()) + 1) < self._word_dropout
            (hidden,) = to_device(piece_ids.device, hidden.gather(1, numbers) & (numbers > 0))
            piece_ids = piece_ids.masked_fill(hidden, self._mask_id)
        inputs = piece_ids, positions, word_numbers
        if self._cache is None:
            layers = self._word_layers(*inputs, shapes)
        else:
            layers = self._cache.vectors(inputs, word_numbers.amax(1), self._word_layers)
        return self.layer_mix(layers.chunk(self._layers, dim=-1)) if self.layer_mix else layers

    def _word_layers(
        self,
        piece_ids: Tensor,
        positions: Tensor,
        word_numbers: Tensor,
        shapes: Tensor | None = None,
    ) -> Tensor:
        """(batch, words, mixed_layers * dim): pooled before the mix, which is linear too."""
        # The host knows these sizes, and nothing below needs it to wait for more.
        known_positions, known_numbers = to_host(positions, word_numbers)
        windows, width = int((known_positions == 1).sum()), int(known_positions.max())
        batch, words = len(piece_ids), int(known_numbers.max())

        # Each piece's place among the windows laid end to end. Padding goes to one place more.
        window = (positions == 1).flatten().cumsum(0).view_as(positions) - 1
        places = torch.where(positions > 0, window * width + positions - 1, windows * width)

        def in_windows(values: Tensor) -> Tensor:
            laid_out = values.new_zeros(windows * width + 1)
            return laid_out.scatter_(0, places.flatten(), values.flatten())[:-1].view(-1, width)

        ids, attended, inputs = in_windows(piece_ids), in_windows(positions.clamp(max=1)), None
        if self.shapes is not None and shapes is not None:
            inputs = self.transformer.get_input_embeddings()(ids) + self.shapes(in_windows(shapes))

        rows = torch.arange(batch, device=ids.device).unsqueeze(1)
        owners = in_windows((rows * words + word_numbers) * (word_numbers > 0))
        states = self._encode(ids, attended, inputs, owners).flatten(0, 1).float()
        return _pooled(states, owners.flatten(), batch * words, self._pooling).view(
            batch, words, -1
        )

    def _encode(
        self, ids: Tensor, attended: Tensor, inputs: Tensor | None, owners: Tensor
    ) -> Tensor:
        """Only the pieces that their `owners`, the words, will pool are sure to get vectors."""
        precision = current_precision()
        learns = self._fine_tune and (self.training or torch.is_grad_enabled())
        if self.has_int8 and ids.is_cpu and precision != "float32" and not learns:
            pooled = owners > 0
            if self._pooling == "first":
                pooled[:, 1:] &= owners.diff() != 0
            return self._packed_bert(precision)(ids, attended, self._layers, inputs, pooled)
        mixed = self._layers > 1
        options = {"attention_mask": attended, "output_hidden_states": mixed}
        options |= {"input_ids": ids} if inputs is None else {"inputs_embeds": inputs}
        # On a CPU, the fused attention's backward pass is several times slower in bfloat16.
        unfused = self.training and learns and ids.is_cpu and precision == "bfloat16"
        with sdpa_kernel(SDPBackend.MATH) if unfused else nullcontext():
            output = self.transformer(**options)
        if mixed:
            return torch.cat(output.hidden_states[-self._layers :], dim=-1)
        return output.last_hidden_state

    def _packed_bert(self, precision: str) -> PackedBert:
        if precision not in self._packed:
            with _PACKING:  # two threads would each make a copy of the weights
                if precision not in self._packed:
                    self._packed[precision] = PackedBert(
                        self.transformer, precision, merged_weight, self._centred
                    )
        return self._packed[precision]


def _pooled(states: Tensor, owners: Tensor, words: int, pooling: str) -> Tensor:
    """(pieces, dim) and each piece's word, from 1 or else 0 -> (words, dim), zero on padding."""
    counts = owners.new_zeros(words + 1).index_add_(0, owners, torch.ones_like(owners))[1:, None]
    if pooling == "mean":
        sums = states.new_zeros(words + 1, states.size(1)).index_add(0, owners, states)
        return sums[1:] / counts.clamp(min=1)
    places = torch.arange(len(owners), device=owners.device)
    first = owners.new_zeros(words + 1).scatter_reduce_(
        0, owners, places, "amin", include_self=False
    )
    return states.index_select(0, first[1:]) * (counts > 0)


def _forget_packed(encoder: PretrainedEncoder, _keys: object) -> None:
    encoder._packed.clear()
