"""A model from an archive, which another model uses and carries in its own."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Optional

import torch
from allennlp.models import load_archive

from srl_plugins.corpus import Sentence
from srl_plugins.models.prediction import predict_sentences

_MOVING = Lock()


class HeldModel:
    """Not a torch module, so that a model which holds one neither trains nor saves it."""

    def __init__(self, archive_file: Path) -> None:
        # Building a model draws random numbers, which the run around it must not notice.
        with torch.random.fork_rng(devices=[]):
            archive = load_archive(archive_file)
        self._model: Any = archive.model.eval()
        self._reader: Any = archive.validation_dataset_reader
        self.config = archive.config.as_dict(quiet=True)

    def to(self, device: torch.device) -> None:
        """Moves its weights. Threads that share it may all ask."""
        with _MOVING, torch.inference_mode(False):
            if next(self._model.parameters()).device != device:
                self._model.to(device)

    def predict(
        self,
        sentences: Sequence[Sentence],
        device: torch.device,
        precision: Optional[str] = None,
        teaches: bool = False,
    ) -> list[Sentence]:
        self.to(device)
        found = predict_sentences(self._model, self._reader, sentences, precision, teaches=teaches)
        if len(results := list(filter(None, found))) < len(sentences):
            raise torch.OutOfMemoryError("A sentence is too long for this GPU.")
        return results
