"""A Model whose archive holds all that it needs, and loads whole or not at all."""

import inspect
import pickle
from os import PathLike
from pathlib import Path
from typing import Any, Optional, Union

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import remove_keys_from_params
from allennlp.data import Vocabulary
from allennlp.models import Model

from srl_plugins.archive.packing import (
    check_format_version,
    store_format_version,
    warn_if_unfinished,
)
from srl_plugins.structures.quantization import expand_weights


class ArchivedModel(Model):
    """On loading, any constructor with a `restoring` argument gets True.

    It then need not fetch or compute weights, since the archive's are about to replace them.
    """

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        if unknown := sorted(set(kwargs) - set(inspect.signature(Model.__init__).parameters)):
            raise ConfigurationError(f"The model has no key named {', '.join(unknown)}.")
        super().__init__(vocab, **kwargs)
        store_format_version(self.serialization_dir)

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: Union[str, PathLike],
        weights_file: Optional[Union[str, PathLike]] = None,
        cuda_device: int = -1,
    ) -> Model:
        check_format_version(str(serialization_dir))
        warn_if_unfinished(str(serialization_dir))
        weights_file = weights_file or Path(serialization_dir, "best.th")
        for name, path in (
            ("weights", weights_file),
            ("vocabulary", Path(serialization_dir, "vocabulary")),
        ):
            if not Path(path).exists():
                raise ConfigurationError(f"The archive is incomplete: it lacks its {name}.")
        vocab_params = config.get("vocabulary", {})
        vocab = Vocabulary.from_files(
            Path(serialization_dir, "vocabulary"),
            vocab_params.get("padding_token"),
            vocab_params.get("oov_token"),
        )
        model_params = config.get("model")
        remove_keys_from_params(model_params)
        model = Model.from_params(
            model_params, vocab=vocab, serialization_dir=str(serialization_dir), restoring=True
        )
        try:
            weights = torch.load(weights_file, map_location="cpu", weights_only=True)
            torch.nn.Module.load_state_dict(model, expand_weights(weights, model.state_dict()))
        except (RuntimeError, OSError, EOFError, KeyError, pickle.UnpicklingError) as error:
            raise ConfigurationError(f"The weights do not load into the model. {error}") from error
        return model.cuda(cuda_device) if cuda_device >= 0 else model
