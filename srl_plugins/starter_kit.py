"""The configs and fixtures that an installed package carries."""

import shutil
from pathlib import Path

from allennlp.common.checks import ConfigurationError

_FOLDERS = ("training_config", "fixtures")


def copy_kit(destination: Path) -> list[Path]:
    """Copies the files that the destination lacks, and returns those that differ there."""
    package = Path(__file__).parent
    # An editable install has no copy in the package, and runs from the checkout.
    root = package / "kit" if (package / "kit").is_dir() else package.parent
    kept = []
    for source in sorted(path for name in _FOLDERS for path in (root / name).rglob("*")):
        if source.is_dir() or "archives" in source.relative_to(root).parts:  # the tests' own
            continue
        target = destination / source.relative_to(root)
        try:
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
            elif target.read_bytes() != source.read_bytes():
                kept.append(target)
        except OSError as error:
            raise ConfigurationError(f"Cannot write {target}: {error.strerror}.") from error
    return kept
