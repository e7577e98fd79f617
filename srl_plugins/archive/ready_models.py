"""The trained models that ship in the package. `srl://NAME` stands for one in place of a path."""

from pathlib import Path

from allennlp.common.checks import ConfigurationError

from srl_plugins.archive.public_encoders import PublicEncoder

DEFAULT_MODEL = "srl://en"
MODEL_FOR_LANGUAGE = {"en": DEFAULT_MODEL, "es": "srl://es"}
# The encoder that a ready model leaves out, and the bytes of its download.
ENCODERS = {
    "en-large": (
        PublicEncoder("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59"),
        1_421_700_479,
    ),
}

_FOLDER = Path(__file__).parents[1] / "archives"
_SUFFIX = ".tar.gz"


def ready_archive(name: str) -> Path:
    """The file of `srl://NAME`."""
    archives = {path.name.removesuffix(_SUFFIX): path for path in _FOLDER.glob(f"*{_SUFFIX}")}
    if name not in archives:
        known = ", ".join(f"srl://{own}" for own in sorted(archives))
        raise ConfigurationError(f"There is no ready model srl://{name}. This release has {known}.")
    return archives[name]


def fetch_encoder(name: str) -> None:
    """Downloads the encoder of `srl://NAME`, if it needs one that is not at hand."""
    if name in ENCODERS:
        encoder, size = ENCODERS[name]
        encoder.fetch(size)
