"""How a long job keeps its output to itself, and how it knows that it may resume.

A job's record is a file whose first line is its origin: a JSON object that describes the model,
the options and whatever else the output depends on. A job may add lines of its own.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from srl_plugins.corpus.files import CorpusError, copy_permissions, replacing

UNFINISHED = ".unfinished"


@contextmanager
def locked(output: Path) -> Iterator[None]:
    """Refuses a second job on the same file or folder, under whatever name."""
    target = output.resolve()
    if not target.parent.is_dir():
        raise CorpusError(f"Cannot write {output}: there is no such folder.")
    path = target.with_name(f".{target.name}.lock")
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CorpusError(f"Another job is writing {output}. Wait, or choose another.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows deletes it on release instead
            path.unlink()
        lock.release()


def record_of(output: Path) -> Path:
    """The record that lies beside an output file until its job has ended."""
    target = output.resolve() if output.is_symlink() else output
    return target.with_name(target.name + UNFINISHED)


def begin(record: Path, origin: Mapping[str, Any], output: Path) -> None:
    """Starts a record, which is as private as the output that the job will replace."""
    with replacing(record) as staged:
        staged.write_text(json.dumps(origin) + "\n", encoding="utf-8")
        if output.is_file():
            copy_permissions(output, staged)
            staged.chmod(staged.stat().st_mode | 0o600)


def can_resume(record: Path, origin: Mapping[str, Any], output: Path) -> bool:
    """Whether there is a record. One of another origin is refused, naming the keys that differ."""
    if not record.exists():
        return False
    with record.open("rb") as file:
        line = file.readline()
    if json.dumps(origin)[:-1].encode().startswith(line.rstrip(b"\0")):  # it was cut short
        return False
    try:
        earlier = dict(json.loads(line))
    except (ValueError, TypeError):
        raise CorpusError(f"{record} is no record of a job. Move it away.") from None
    current = json.loads(json.dumps(origin))
    if changed := [key for key in current if earlier.get(key) != current[key]]:
        raise CorpusError(
            f"{output} was begun with other {' and '.join(changed)}. Go on with those, or choose "
            "another output."
        )
    return True
