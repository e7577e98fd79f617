"""Finding corpus files, and splitting them into blocks of lines."""

import glob
import lzma
import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from xopen import xopen

from srl_plugins.corpus.decoding import decode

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


def corpus_files(location: StrPath) -> list[Path]:
    """The files that a name, folder or glob stands for, sorted, without hidden ones or backups.

    A name also finds its gzipped file, which is passed over where the plain one lies beside it.
    """
    path = Path(location).expanduser()
    if path.exists() and not path.is_dir():
        return [path]
    pattern = f"{glob.escape(str(path))}/**" if path.is_dir() else str(path)
    names = {
        name
        for suffix in ("", ".gz")
        for name in glob.glob(pattern + suffix, recursive=True)  # noqa: PTH207 (absolute patterns)
        if Path(name).is_file()
        and (not _LEFTOVER.fullmatch(Path(name).name) or _LEFTOVER.fullmatch(path.name))
    }
    files = sorted(map(Path, names.difference(f"{name}.gz" for name in names)))
    if not files:
        message = f"{location}: no such file, and no files in such a folder or glob"
        if path.match("en_ewt-*.conll05"):
            message += ". 'allennlp srl-prepare ewt data/ewt' builds the open English corpus."
        raise CorpusError(message)
    return files


def read_text(path: StrPath, encoding: str = "utf-8") -> str:
    """A plain or compressed file's text, without a byte order mark and with `\\n` line ends."""
    try:
        with xopen(path, "rb", threads=0) as file:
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
        staged.replace(target)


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
