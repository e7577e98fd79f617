"""Finding, opening and replacing files, and splitting a corpus file into blocks of lines."""

import glob
import lzma
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Literal

from xopen import xopen

from srl_plugins.corpus.encodings import decode

if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError

try:  # xopen has it on most processors
    from isal.igzip_lib import IsalError

    _ISAL_ERRORS: tuple[type[Exception], ...] = (IsalError,)  # type: ignore[assignment]
except ImportError:
    _ISAL_ERRORS = ()

StrPath = str | PathLike[str]

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")

# Of a missing or damaged file, whichever library unpacks it, and of an unknown encoding.
READ_ERRORS: tuple[type[Exception], ...] = (
    OSError,
    EOFError,
    LookupError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    ZstdError,
    *_ISAL_ERRORS,
)
PARTIAL_PREFIX = ".partial-"

# What editors, Office and file managers leave in a folder.
_LEFTOVER = re.compile(r".*(~|\.(bak|orig|swp))|#.*#|~\$.*|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?m)(?<![^\t\n])"((?:[^"\t\n]|"")+)"(?![^\t\n])')


class CorpusError(ValueError):
    """A corpus cannot be read. The message names the file, the line and the cause."""


@dataclass(frozen=True, slots=True)
class Block:
    """A run of non-blank lines: one sentence, in the column formats. `line` counts from 1."""

    path: str
    line: int
    lines: tuple[str, ...]

    def error(self, offset: int, cause: str) -> CorpusError:
        return CorpusError(f"{self.path}, line {self.line + offset}: {cause}")


def corpus_files(
    location: StrPath, skipped: Callable[[str], object] = lambda kind: None
) -> list[Path]:
    """The files that a name, folder or glob stands for, sorted, without hidden ones or backups.

    A name also finds its compressed file, which is passed over where the plain one lies beside it.
    `skipped` is called with the kind of each file that is left out.
    """
    path = Path(location).expanduser()
    if path.exists() and not path.is_dir():
        return [path]
    found = set(walk(path, skipped) if path.is_dir() else _matches(str(path)))
    files = []
    for file in found:
        if file.name.startswith(".") and (path.is_dir() or not path.name.startswith(".")):
            skipped("hidden")
        elif _LEFTOVER.fullmatch(file.name) and not _LEFTOVER.fullmatch(path.name):
            skipped("backup")
        elif file.suffix in COMPRESSED_SUFFIXES and file.with_suffix("") in found:
            skipped("compressed copy")
        else:
            files.append(file)
    if not files:
        message = f"{location}: no such file, and no files in such a folder or glob"
        if path.match("en_ewt-*.conll05"):
            message += ". 'allennlp srl-prepare ewt data/ewt' builds the open English corpus."
        raise CorpusError(message)
    return distinct_files(sorted(files), skipped)


def walk(folder: Path, skipped: Callable[[str], object]) -> Iterator[Path]:
    """The files at any depth, outside hidden folders. Links to folders are followed last, once."""
    waiting, seen = deque([folder]), set()
    while waiting:
        if (identity := _identity(current := waiting.popleft())) in seen:
            skipped("second link")
            continue
        seen.add(identity)
        try:
            entries = sorted(current.iterdir())
        except OSError:
            skipped("unreadable folder")
            continue
        for entry in entries:
            if os.path.isfile(entry):  # noqa: PTH113 (Path.is_file raises without permission)
                yield entry
            elif entry.name.startswith("."):
                skipped("hidden")
            elif not os.path.isdir(entry):  # noqa: PTH112
                skipped("broken link or special file")
            else:
                (waiting.append if entry.is_symlink() else waiting.appendleft)(entry)


def distinct_files(files: Iterable[Path], skipped: Callable[[str], object]) -> list[Path]:
    """Each file once, in order. Of several names for one, a name that is no link is kept."""
    files, chosen = list(dict.fromkeys(files)), dict[object, Path]()
    for file in sorted(files, key=Path.is_symlink):
        if chosen.setdefault(_identity(file), file) != file:
            skipped("second link")
    kept = set(chosen.values())
    return [file for file in files if file in kept]


def _identity(path: Path) -> object:
    with suppress(OSError):
        if (status := path.stat()).st_ino:  # some network drives have no inode numbers
            return status.st_dev, status.st_ino
    return path.resolve()


def _matches(pattern: str) -> Iterator[Path]:
    """`glob`'s own `**` goes round a loop of links, so here it stands for each folder of a walk."""
    start, stars, rest = pattern.partition("**")
    patterns = [pattern]
    if stars and start[-1:] in ("", "/", os.sep) and rest[:1] in ("", "/", os.sep):
        roots = [Path(name) for name in glob.glob(start or ".")]  # noqa: PTH207
        parents = {file.parent for root in roots for file in walk(root, lambda kind: None)}
        folders = {*roots, *parents, *(above for parent in parents for above in parent.parents)}
        inside = (folder for folder in folders if any(map(folder.is_relative_to, roots)))
        patterns = [glob.escape(str(folder)) + (rest or "/*") for folder in inside]
    for whole in (part + suffix for part in patterns for suffix in ("", *COMPRESSED_SUFFIXES)):
        names = glob.glob(whole, recursive=True)  # noqa: PTH207 (absolute patterns)
        yield from filter(Path.is_file, map(Path, names))


def suffix_of(path: Path) -> str:
    """In lower case, and before that of any compression."""
    is_compressed = path.suffix.lower() in COMPRESSED_SUFFIXES
    return (Path(path.stem) if is_compressed else path).suffix.lower()


def open_file(file: StrPath | IO[bytes], mode: Literal["rb", "wb", "ab"] = "rb") -> IO[bytes]:
    """A file's bytes, through any compression of `COMPRESSED_SUFFIXES`."""
    return xopen(file, mode, threads=0)


def read_text(path: StrPath, encoding: str = "utf-8") -> str:
    """A plain or compressed file's text, without a byte order mark and with `\\n` line ends."""
    try:
        with open_file(path) as file:
            data = file.read()
        text = decode(data, encoding, strict=True)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CorpusError(
            f"{path}, line {line}: not {encoding} text; set the reader's 'encoding' to the file's"
        ) from None
    except READ_ERRORS as error:
        raise CorpusError(f"{path}: cannot be read ({error})") from None
    # Joined files have a mark at the start of each part.
    return re.sub(r"(?m)^\ufeff", "", re.sub(r"\r+\n|\r", "\n", text))


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A file of the same name to write, which takes the place of `path` once it is whole."""
    if Path(path).exists() and not Path(path).is_file():  # such as a pipe
        yield Path(path)
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no such folder.")
    with tempfile.TemporaryDirectory(prefix=PARTIAL_PREFIX, dir=target.parent) as scratch:
        staged = Path(scratch, Path(path).name)
        yield staged
        with staged.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            copy_permissions(target, staged)
        staged.replace(target)


def copy_permissions(source: Path, destination: Path) -> None:
    """Where the group cannot be copied, the rights that it had are not given to another."""
    status = source.stat()
    if hasattr(os, "chown"):
        for owner in -1, status.st_uid:
            with suppress(OSError):
                os.chown(destination, owner, status.st_gid)
    shutil.copymode(source, destination)
    if destination.stat().st_gid != status.st_gid:
        destination.chmod(status.st_mode & 0o707)


def read_blocks(path: StrPath, encoding: str = "utf-8") -> Iterator[Block]:
    return split_blocks(_unquoted(read_text(path, encoding)), path)


def _unquoted(text: str) -> str:
    """A spreadsheet quotes each cell that has a quote or comma, or all cells, and doubles quotes.

    A file with any other quotation mark was not saved so.
    """
    if '"' not in text or text.lstrip().startswith("{") or '"' in _QUOTED_CELL.sub("", text):
        return text
    cells = _QUOTED_CELL.findall(text)
    if 2 * len(cells) > text.count("\n") or any(re.search('[",; ]', cell) for cell in cells):
        return _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), text)
    return text


def split_blocks(text: str, path: StrPath) -> Iterator[Block]:
    lines: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        if stripped := line.strip(" \t\r\x1a"):
            lines.append(stripped)
        elif lines:
            yield Block(str(path), number - len(lines), tuple(lines))
            lines = []
