"""Finding source files among local copies, loose or in tar files."""

import re
import tarfile
from collections.abc import Iterable
from pathlib import Path

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.decoding import decode
from srl_plugins.corpus.files import read_text


def find_texts(paths: Iterable[Path], pattern: str) -> dict[str, str]:
    """The text of each file, or member of a tar file, whose path ends with `pattern`.

    They are keyed by the pattern's first group. A loose file may be gzipped.
    """
    wanted = re.compile(rf"(?:^|/){pattern}(?:\.gz)?$")
    texts = {}
    for path in paths:
        if match := wanted.search(path.resolve().as_posix()):
            texts[match[1]] = read_text(path)
        elif path.name.endswith((".tar.gz", ".tgz", ".tar")):
            texts |= texts_in_tar(path, pattern)
    return texts


def texts_in_tar(path: Path, pattern: str) -> dict[str, str]:
    wanted = re.compile(rf"(?:^|/){pattern}$")
    texts = {}
    try:
        with tarfile.open(path) as tar:
            for member in tar:
                match = wanted.search(member.name) if member.isfile() else None
                if match and (file := tar.extractfile(member)):
                    texts[match[1]] = decode(file.read(), strict=True)
    except (tarfile.TarError, OSError, EOFError, UnicodeDecodeError) as error:
        raise CorpusError(f"{path}: cannot be read ({error})") from None
    return texts
