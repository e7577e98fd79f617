"""Checkpoints that are whole or absent, whenever the process dies."""

from pathlib import Path
from typing import Any

import torch
from allennlp.training import Checkpointer, Trainer

from srl_plugins.corpus.files import replacing


def save_atomically(state: Any, path: str) -> None:
    """Replaces `path` only once the new content is on disk."""
    try:
        with replacing(path) as staged, staged.open("wb") as file:
            torch.save(state, file)
    except (OSError, RuntimeError) as error:  # torch hides a failed write behind its own error
        cause = error if isinstance(error, OSError) else error.__context__ or error
        raise OSError(f"Cannot write {path} ({cause}). Mend that, and add --recover.") from error


@Checkpointer.register("srl_atomic")
class AtomicCheckpointer(Checkpointer):
    """AllenNLP's checkpointer, with the same arguments and file names."""

    def save_checkpoint(self, trainer: Trainer) -> None:
        checkpoint = trainer.get_checkpoint_state()
        if checkpoint is None:
            return
        state = checkpoint.trainer_state
        moment = state["epochs_completed"], state["batches_in_epoch_completed"]
        # Checkpoints are found by their weights, so those go last.
        save_atomically(state, self._training_state_path(*moment))
        save_atomically(checkpoint.model_state, self._model_state_path(*moment))
        # The base class finds both files written, and is left to note the time and prune.
        super().save_checkpoint(trainer)

    def _remove_checkpoint(self, epochs_completed: int, batches_in_epoch_completed: int) -> None:
        # The base class globs, and so removes batch 100's checkpoint along with batch 10's.
        for path in (self._model_state_path, self._training_state_path):
            Path(path(epochs_completed, batches_in_epoch_completed)).unlink(missing_ok=True)
