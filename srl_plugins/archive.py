"""The files that make an archive self-contained, and the version of their format.

Everything under a run's `assets/` folder travels in its `model.tar.gz`.
"""

import hashlib
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Optional

from allennlp.common.checks import ConfigurationError

FORMAT_VERSION = 1
ASSETS = "assets"
_FORMAT_ASSET = "srl_plugins"
_FORMAT_FILE = "format.json"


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
    def write(folder: Path) -> None:
        content = json.dumps({"format_version": FORMAT_VERSION})
        (folder / _FORMAT_FILE).write_text(content, encoding="utf-8")

    with stored_files(serialization_dir, _FORMAT_ASSET, write):
        pass


def check_format_version(serialization_dir: str) -> None:
    path = Path(serialization_dir, ASSETS, _FORMAT_ASSET, _FORMAT_FILE)
    if not path.exists():
        name = path.relative_to(serialization_dir).as_posix()
        raise ConfigurationError(f"The archive is incomplete: it lacks {name}.")
    version = json.loads(path.read_text(encoding="utf-8"))["format_version"]
    if version > FORMAT_VERSION:
        raise ConfigurationError(
            f"The archive has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade srl_plugins."
        )
