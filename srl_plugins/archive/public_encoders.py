"""Encoders whose unchanged weights an archive leaves out, and where to find them again."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from allennlp.common.checks import ConfigurationError

FOLDER_VARIABLE = "SRL_ENCODER_FOLDER"

_WEIGHTS_FILE = "model.safetensors"
_WEIGHTS_PATTERNS = ("*.safetensors", "pytorch_model*.bin")


@dataclass(frozen=True)
class PublicEncoder:
    """A model of the Hugging Face Hub. `revision` is a commit there, if one is known."""

    name: str
    revision: str | None = None

    @classmethod
    def as_cached(cls, name: str) -> "PublicEncoder":
        """At the revision that transformers has just loaded under this name."""
        folder = cls(name)._cached_folder()
        return cls(name, folder.name if folder else None)

    def folder(self) -> Path:
        """The folder that the user has named, or the one in the Hub's cache. It never downloads."""
        if named := os.environ.get(FOLDER_VARIABLE):
            if not _has_weights(Path(named)):
                raise ConfigurationError(
                    f"{FOLDER_VARIABLE} names {named}, which holds no {_WEIGHTS_FILE}. "
                    f"The model needs that of {self.name}."
                )
            return Path(named)
        if folder := self._cached_folder():
            return folder
        raise ConfigurationError(self._missing("An archive of your own never starts a download."))

    def fetch(self, size: int) -> None:
        """Downloads its weights, of `size` bytes, into the Hub's cache, unless they are at hand."""
        if os.environ.get(FOLDER_VARIABLE) or self._cached_folder():
            return
        import httpx
        from huggingface_hub import hf_hub_download, is_offline_mode

        if is_offline_mode():
            raise ConfigurationError(self._missing("HF_HUB_OFFLINE forbids a download."))
        print(
            f"Fetching the encoder {self.name} ({size / 1e9:.1f} GB) from the Hugging Face Hub. "
            "This is needed only once.",
            file=sys.stderr,
        )
        try:
            hf_hub_download(self.name, _WEIGHTS_FILE, revision=self.revision)
        except (OSError, httpx.HTTPError) as error:
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise ConfigurationError(self._missing(f"The download failed ({cause}).")) from error

    def _cached_folder(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache
        from huggingface_hub.errors import HFValidationError

        for file in (_WEIGHTS_FILE, f"{_WEIGHTS_FILE}.index.json", "pytorch_model.bin"):
            try:
                found = try_to_load_from_cache(self.name, file, revision=self.revision)
            except HFValidationError:  # the name is that of a folder on the trainer's machine
                return None
            if isinstance(found, str):
                return Path(found).parent
        return None

    def _missing(self, reason: str) -> str:
        revision = f" --revision {self.revision}" if self.revision else ""
        return (
            f"The model needs the weights of the encoder {self.name}, and they are not on this "
            f"machine. {reason} Run 'hf download {self.name} {_WEIGHTS_FILE}{revision}', or copy "
            f"that file into a folder and set {FOLDER_VARIABLE} to the folder."
        )


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS_PATTERNS)
