"""A corpus's source files: fetched and checked, or found among local copies."""

import hashlib
import re
import tarfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from allennlp.common import Tqdm, file_utils

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import READ_ERRORS, corpus_files, open_file
from srl_plugins.dataset_readers.corpus_locations import local_path

_TAR_ERRORS: tuple[type[Exception], ...] = (tarfile.TarError, *READ_ERRORS)


@dataclass(frozen=True)
class SourceFile:
    """`origin` is where it was found, for messages."""

    origin: str
    content: bytes

    def text(self) -> str:
        try:
            return self.content.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as error:
            raise CorpusError(f"{self.origin}: cannot be read ({error})") from None


@dataclass(frozen=True)
class Release:
    """A published set of files.

    Attributes:
        address: of a tar file, or of each file, with `{}` for each of `names`.
        pattern: the end of a wanted file's path. Its first group is the file's name.
        sha256: the `digest` of the wanted files. That of a tar file would not do, since GitHub
            does not promise to pack a commit the same way twice.
    """

    address: str
    pattern: str
    sha256: str
    names: Sequence[str] = ()

    def files(self, copies: Sequence[Path] = ()) -> dict[str, SourceFile]:
        """By name. Local `copies` may be of another release, and so are not checked."""
        if copies:
            return find_files(copies, self.pattern)
        addresses = [self.address.format(name) for name in self.names] or [self.address]
        paths = [Path(local_path(address)) for address in Tqdm.tqdm(addresses, "Fetching")]
        try:
            files = dict(zip(self.names, map(_loose_file, paths), strict=False))
            files = files or _files_in_tar(paths[0], self.pattern)
        except CorpusError:
            files = {}
        if digest(files) != self.sha256:
            for path in paths:  # or the next attempt would read the same copy
                if path.resolve().is_relative_to(Path(file_utils.CACHE_DIRECTORY).resolve()):
                    path.unlink()
            raise CorpusError(
                f"What came from {self.address.format('*')} is damaged or has changed: its SHA-256 "
                "digest is not the expected one. Try again, or give a copy that you trust with "
                "--from."
            )
        return files


def digest(files: Mapping[str, SourceFile]) -> str:
    """SHA-256 of the lines `DIGEST  NAME`, one for each file, in the order of the names."""
    lines = (f"{hashlib.sha256(files[n].content).hexdigest()}  {n}\n" for n in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def find_files(locations: Iterable[Path], pattern: str) -> dict[str, SourceFile]:
    """Each file, or member of a tar file, whose path ends with `pattern`, by its first group.

    A loose file may be compressed.
    """
    wanted = re.compile(rf"(?:^|/){pattern}(?:\.(?:gz|bz2|xz|zst))?$")
    files = {}
    for path in (path for location in locations for path in corpus_files(location)):
        # Through a link, either path may be the one that has the expected form.
        forms = path.absolute().as_posix(), path.resolve().as_posix()
        if match := next(filter(None, map(wanted.search, forms)), None):
            files[match[1]] = _loose_file(path)
        elif path.name.endswith((".tar.gz", ".tgz", ".tar")):
            files |= _files_in_tar(path, pattern)
    return files


def _loose_file(path: Path) -> SourceFile:
    try:
        with open_file(path) as file:
            return SourceFile(str(path), file.read())
    except READ_ERRORS as error:
        raise CorpusError(f"{path}: cannot be read ({error})") from None


def _files_in_tar(path: Path, pattern: str) -> dict[str, SourceFile]:
    wanted = re.compile(rf"(?:^|/){pattern}$")
    files = {}
    try:
        with tarfile.open(path) as tar:
            for member in tar:
                match = wanted.search(member.name) if member.isfile() else None
                if match and (file := tar.extractfile(member)):
                    files[match[1]] = SourceFile(f"{member.name} in {path}", file.read())
    except _TAR_ERRORS as error:
        raise CorpusError(f"{path}: cannot be read ({error})") from None
    return files
