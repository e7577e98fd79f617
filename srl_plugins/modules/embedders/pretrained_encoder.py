"""Word vectors from any Hugging Face encoder."""

import re
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import ScalarMix, TokenEmbedder
from torch import Tensor, nn

from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.modules.embedders.vector_cache import VectorCache
from srl_plugins.modules.embedders.wordpieces import from_hub, mask_id
from srl_plugins.modules.inference.packed_bert import PackedBert, is_bert
from srl_plugins.modules.inference.precision import current_precision
from srl_plugins.modules.options import check_choice
from srl_plugins.text.word_shapes import SHAPES

_DROPOUT_KEY = re.compile(r"(?<!classifier_)dropout(_prob|_rate)?$")


@TokenEmbedder.register("srl_pretrained_encoder")
class PretrainedEncoder(TokenEmbedder):
    """Encodes the windows of `srl_wordpieces` and pools the pieces of each word.

    Unlike AllenNLP's transformer embedders, it loads from an archive without the original model.

    Args:
        fine_tune: if false, the encoder is frozen and its dropout is off.
        pooling: a word's `first` piece, or the `mean` of its pieces.
        mixed_layers: how many of the last layers to mix, with learned softmax weights.
        cache: a frozen encoder's vectors are kept on disk during training.
        cache_folder: by default `srl_vectors` in AllenNLP's cache.
        restoring: set when an archive is loaded, whose weights replace the pretrained ones.
        layers: keeps only the encoder's first layers.
        word_dropout: the chance that training hides a word, by masking all of its pieces.
        letter_case: adds a vector for its word's case to each piece, for an uncased encoder. The
            indexer needs the key of the same name.
        dropout: replaces the rates of the encoder's own dropout layers.
        model_name: the name of a Hugging Face model, or the folder of one.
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
    ) -> None:
        from transformers import AutoConfig, AutoModel

        super().__init__()
        self._pooling = check_choice("pooling", pooling, ("first", "mean"))
        self._fine_tune = fine_tune

        def store(folder: Path) -> None:
            from_hub(AutoConfig, model_name).save_pretrained(folder)

        with stored_files(serialization_dir, asset_name("encoder", model_name), store) as folder:
            config = from_hub(AutoConfig, str(folder))
        if layers is not None:
            if not 1 <= layers <= config.num_hidden_layers:
                raise ConfigurationError(f"layers must be from 1 to {config.num_hidden_layers}.")
            config.num_hidden_layers = layers
        if dropout is not None:
            config.update({key: dropout for key in config.to_dict() if _DROPOUT_KEY.search(key)})
        if letter_case and not fine_tune:
            raise ConfigurationError("letter_case needs a fine-tuned encoder.")
        self._word_dropout = word_dropout
        self._mask_id: Any = getattr(config, "mask_token_id", None)
        if word_dropout and self._mask_id is None:
            self._mask_id = mask_id(model_name, serialization_dir)
        if word_dropout and (self._mask_id is None or not fine_tune):
            raise ConfigurationError("word_dropout needs a fine-tuned encoder with a mask token.")
        if restoring:
            model = AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)
        else:
            model = from_hub(AutoModel, model_name, config=config, dtype=torch.float32)
        if hasattr(model, "pooler"):
            model.pooler = None
        self.transformer = model.get_encoder() if config.is_encoder_decoder else model
        self.transformer.requires_grad_(fine_tune)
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
        self._output_dim: int = config.hidden_size
        self.has_int8 = is_bert(config)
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
            hidden = torch.rand(len(piece_ids), int(word_numbers.max()) + 1) < self._word_dropout
            hidden = hidden.to(piece_ids.device).gather(1, word_numbers) & (word_numbers > 0)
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
        real = positions > 0
        sentence = real.nonzero()[:, 0]
        column, word_number = positions[real] - 1, word_numbers[real]
        window = (column == 0).cumsum(0) - 1

        ids = piece_ids.new_zeros(int(window[-1]) + 1, int(column.max()) + 1)
        attended = torch.zeros_like(ids)
        ids[window, column], attended[window, column] = piece_ids[real], 1
        inputs = None
        if self.shapes is not None and shapes is not None:
            by_window = torch.zeros_like(ids).index_put_((window, column), shapes[real])
            inputs = self.transformer.get_input_embeddings()(ids) + self.shapes(by_window)
        states = self._encode(ids, attended, inputs)

        batch, words = len(piece_ids), int(word_number.max())
        used = (word_number > 0).nonzero()[:, 0]
        word = sentence[used] * words + word_number[used] - 1
        if self._pooling == "first":
            first = word.diff(prepend=word.new_tensor([-1])) != 0
            used, word = used[first], word[first]
        vectors = states[window[used], column[used]].float()
        pooled = vectors.new_zeros(batch * words, vectors.size(1)).index_add(0, word, vectors)
        pieces = torch.bincount(word, minlength=batch * words).clamp(min=1)
        return (pooled / pieces.unsqueeze(1)).view(batch, words, -1)

    def _encode(self, ids: Tensor, attended: Tensor, inputs: Tensor | None = None) -> Tensor:
        precision = current_precision()
        learns = self._fine_tune and (self.training or torch.is_grad_enabled())
        if self.has_int8 and ids.is_cpu and precision != "float32" and not learns:
            if precision not in self._packed:
                self._packed[precision] = PackedBert(self.transformer, precision)
            return self._packed[precision](ids, attended, self._layers, inputs)
        mixed = self._layers > 1
        options = {"attention_mask": attended, "output_hidden_states": mixed}
        if inputs is None:
            output = self.transformer(ids, **options)
        else:
            output = self.transformer(inputs_embeds=inputs, **options)
        if mixed:
            return torch.cat(output.hidden_states[-self._layers :], dim=-1)
        return output.last_hidden_state


def _forget_packed(encoder: PretrainedEncoder, _keys: object) -> None:
    encoder._packed.clear()
