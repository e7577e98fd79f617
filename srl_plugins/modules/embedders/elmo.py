"""Frozen ELMo vectors."""

import json
import shutil
from pathlib import Path
from threading import Lock
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.modules import ScalarMix, TokenEmbedder
from allennlp.modules.elmo import _ElmoBiLm
from torch import Tensor

from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.modules.embedders.vector_cache import VectorCache

_OPTIONS, _EMPTY_WEIGHTS = "options.json", "shapes.hdf5"
_STATE_LOCK = Lock()


@TokenEmbedder.register("srl_elmo")
class FrozenElmo(TokenEmbedder):
    """A learned mix of frozen ELMo's layers.

    gamma * sum_j softmax(theta)_j h_j over AllenNLP's biLM. Its indexer is `elmo_characters`.

    Unlike `elmo_token_embedder`, it loads from an archive without the two files, and carries no
    state from one batch to the next.

    Args:
        cache, cache_folder, restoring: as for `srl_pretrained_encoder`.
        options_file, weight_file: the paths or addresses of ELMo's two files.
    """

    def __init__(
        self,
        options_file: str,
        weight_file: str,
        cache: bool = True,
        cache_folder: Optional[str] = None,
        serialization_dir: Optional[str] = None,
        restoring: bool = False,
    ) -> None:
        super().__init__()

        def store(folder: Path) -> None:
            shutil.copyfile(cached_path(options_file), folder / _OPTIONS)
            _copy_shapes(cached_path(weight_file), folder / _EMPTY_WEIGHTS)

        try:
            with stored_files(serialization_dir, asset_name("elmo", weight_file), store) as folder:
                weights = str(folder / _EMPTY_WEIGHTS) if restoring else weight_file
                self.bilm = _ElmoBiLm(str(folder / _OPTIONS), weights, requires_grad=False)
                options = json.loads((folder / _OPTIONS).read_text(encoding="utf-8"))
        except (OSError, KeyError, ValueError) as error:
            raise ConfigurationError(
                f"Cannot load ELMo from {options_file} and {weight_file}. The cause: {error}"
            ) from error
        self.layer_mix = ScalarMix(self.bilm.num_layers)
        cached = cache and not restoring
        self._cache = VectorCache(self.bilm, json.dumps(options), cache_folder) if cached else None

    def get_output_dim(self) -> int:
        return self.bilm.get_output_dim()

    def forward(self, elmo_tokens: Tensor) -> Tensor:
        """(batch, words, 50) character ids -> (batch, words, dim)."""
        if self._cache is None:
            layers = self._layers(elmo_tokens)
        else:
            layers = self._cache.vectors([elmo_tokens], elmo_tokens.any(-1).sum(1), self._layers)
        return self.layer_mix(layers.chunk(self.bilm.num_layers, dim=-1))

    def _layers(self, characters: Tensor) -> Tensor:
        """(batch, words, layers * dim). Its LSTM does not run in bfloat16."""
        with _STATE_LOCK, torch.no_grad(), torch.autocast(characters.device.type, enabled=False):
            self.bilm._elmo_lstm.reset_states()
            return torch.cat(self.bilm(characters)["activations"], dim=-1)[:, 1:-1]


def _copy_shapes(source: str, target: Path) -> None:
    """Datasets that were never written take no space, and let the biLM be built again."""
    import h5py

    with h5py.File(source) as full, h5py.File(target, "w") as empty:

        def copy(name: str, item: object) -> None:
            if isinstance(item, h5py.Dataset):
                empty.create_dataset(name, item.shape, item.dtype)

        full.visititems(copy)
