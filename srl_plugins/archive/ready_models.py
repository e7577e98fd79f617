"""The trained models that ship in the package. `srl://NAME` stands for one in place of a path."""

from pathlib import Path

from allennlp.common.checks import ConfigurationError

DEFAULT_MODEL = "srl://en"

_FOLDER = Path(__file__).parents[1] / "archives"
_SUFFIX = ".tar.gz"


def ready_archive(name: str) -> Path:
    """The file of `srl://NAME`."""
    archives = {path.name.removesuffix(_SUFFIX): path for path in _FOLDER.glob(f"*{_SUFFIX}")}
    if name not in archives:
        known = ", ".join(f"srl://{own}" for own in sorted(archives))
        raise ConfigurationError(f"There is no ready model srl://{name}. This release has {known}.")
    return archives[name]
