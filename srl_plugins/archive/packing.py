"""The files that make an archive self-contained, and the version of their format.

Everything under a run's `assets/` folder travels in its `model.tar.gz`.
"""

import hashlib
import json
import logging
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Optional

from allennlp.common.checks import ConfigurationError

logger = logging.getLogger(__name__)

# An archive states the oldest version that can read it. Version 2 adds 8-bit weights.
PLAIN_FORMAT_VERSION = 1
FORMAT_VERSION = COMPACT_FORMAT_VERSION = 2
ASSETS = "assets"
FORMAT_ASSET = "srl_plugins"
_FORMAT_FILE = "format.json"
_UNFINISHED_FILE = "UNFINISHED.txt"


@contextmanager
def stored_files(
    serialization_dir: Optional[str], name: str, write: Callable[[Path], object]
) -> Iterator[Path]:
    """The hook by which a module keeps files of its own in the archive.

    Yields the folder `assets/<name>`. In a new run `write` fills it first; in a recovered run or an
    archive it is already there. Read what you need inside the `with` block: an unpacked archive is
    deleted once the model is built. AllenNLP passes `serialization_dir` to any constructor that
    has such an argument.
    """
    if serialization_dir is None:
        with tempfile.TemporaryDirectory() as scratch, stored_files(scratch, name, write) as folder:
            yield folder
        return
    folder = Path(serialization_dir, ASSETS, name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Written aside and then renamed, so that a folder which exists is whole.
        with tempfile.TemporaryDirectory(dir=serialization_dir) as scratch:
            staged = Path(scratch, name)
            staged.mkdir()
            write(staged)
            try:
                staged.rename(folder)
            except OSError:
                if not folder.exists():  # otherwise another worker was first
                    raise
    yield folder


def asset_name(kind: str, source: str) -> str:
    """A folder name for what was made from `source`, a model's name or a path."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", source)[-40:].strip("-")
    return f"{kind}-{readable}-{hashlib.sha256(source.encode()).hexdigest()[:8]}"


def store_format_version(serialization_dir: Optional[str]) -> None:
    with stored_files(serialization_dir, FORMAT_ASSET, _write_format_version):
        pass


def set_format_version(serialization_dir: str, version: int) -> None:
    _write_format_version(Path(serialization_dir, ASSETS, FORMAT_ASSET), version)


def _write_format_version(folder: Path, version: int = PLAIN_FORMAT_VERSION) -> None:
    (folder / _FORMAT_FILE).write_text(json.dumps({"format_version": version}), encoding="utf-8")


def check_format_version(serialization_dir: str) -> None:
    path = Path(serialization_dir, ASSETS, FORMAT_ASSET, _FORMAT_FILE)
    if not path.exists():
        name = path.relative_to(serialization_dir).as_posix()
        raise ConfigurationError(f"The archive is incomplete: it lacks {name}.")
    try:
        version = int(json.loads(path.read_text(encoding="utf-8"))["format_version"])
    except (ValueError, LookupError, TypeError):
        raise ConfigurationError(f"The archive's {_FORMAT_FILE} is damaged.") from None
    if version > FORMAT_VERSION:
        raise ConfigurationError(
            f"The archive has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade srl_plugins."
        )


@contextmanager
def marked_unfinished(serialization_dir: str) -> Iterator[None]:
    """Marks a run's folder, and any archive made of it, until the block ends without an error."""
    folder = Path(serialization_dir)
    marks = folder / _UNFINISHED_FILE, folder / ASSETS / FORMAT_ASSET / _UNFINISHED_FILE
    for mark in (own for own in marks if own.parent.is_dir()):
        mark.write_text("This run has not ended. 'allennlp train --recover' resumes it.\n", "utf-8")
    try:
        yield
    except BaseException:
        logger.warning("Training stopped early, so any model.tar.gz in %s is unfinished.", folder)
        raise
    for mark in marks:
        mark.unlink(missing_ok=True)


def warn_if_unfinished(serialization_dir: str) -> None:
    if Path(serialization_dir, ASSETS, FORMAT_ASSET, _UNFINISHED_FILE).exists():
        logger.warning(
            "This model's training was interrupted, and these are its best weights until then. "
            "'allennlp train --recover' finishes the run."
        )
