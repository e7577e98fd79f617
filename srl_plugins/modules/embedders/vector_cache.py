"""A frozen encoder's word vectors, kept on disk so that only the first epoch computes them."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Optional

import numpy
import torch
from allennlp.common.file_utils import CACHE_ROOT
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from srl_plugins.modules.inference.precision import current_precision

_LOCK_WAIT_SECONDS = 600


class VectorCache:
    """One SQLite file for each set of weights, `settings` and precision, with a row a sentence.

    Its writes are transactions, so runs can share a file and a killed run leaves no half row.
    """

    def __init__(self, encoder: nn.Module, settings: str, folder: Optional[str]) -> None:
        self._encoder, self._settings = encoder, settings
        self._folder = Path(folder).expanduser() if folder else CACHE_ROOT / "srl_vectors"

    @cached_property
    def _digest(self) -> str:
        digest = hashlib.sha256(self._settings.encode())
        for weights in self._encoder.parameters():
            digest.update(weights.detach().cpu().contiguous().numpy().data)
        return digest.hexdigest()[:20]

    def vectors(
        self, inputs: Sequence[Tensor], lengths: Tensor, encode: Callable[..., Tensor]
    ) -> Tensor:
        """What `encode(*inputs)` gives, (batch, words, dim), but zero on padding.

        Args:
            inputs: integer tensors with a row for each sentence, padded with zeros.
            lengths: (batch,) words in each sentence.
        """
        if torch.is_inference_mode_enabled():  # a prediction's text does not come again
            return encode(*inputs)
        device = lengths.device
        keys = [_key(rows) for rows in zip(*(tensor.cpu() for tensor in inputs), strict=True)]
        sizes = lengths.tolist()
        with closing(self._connect(current_precision())) as database:
            query = "SELECT vectors FROM sentences WHERE key = ?"
            found = [(database.execute(query, [key]).fetchone() or [None])[0] for key in keys]
            if missing := [row for row, stored in enumerate(found) if stored is None]:
                encoded = encode(*(tensor[missing] for tensor in inputs)).float().cpu().numpy()
                for row, vectors in zip(missing, encoded, strict=True):
                    found[row] = vectors[: sizes[row]].tobytes()
                with database:
                    rows = [(keys[row], found[row]) for row in missing]
                    database.executemany("INSERT OR IGNORE INTO sentences VALUES (?, ?)", rows)
        sentences = [
            torch.frombuffer(bytearray(stored), dtype=torch.float32).view(size, -1)
            for stored, size in zip(found, sizes, strict=True)
        ]
        return pad_sequence(sentences, batch_first=True).to(device)

    def _connect(self, precision: str) -> sqlite3.Connection:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{self._digest}-{precision}.sqlite"
        database = sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS)
        database.execute("CREATE TABLE IF NOT EXISTS sentences (key PRIMARY KEY, vectors)")
        return database


def _key(rows: Sequence[Tensor]) -> bytes:
    unpadded = [numpy.trim_zeros(row.flatten().numpy(), "b").tolist() for row in rows]
    return hashlib.sha256(str(unpadded).encode()).digest()
