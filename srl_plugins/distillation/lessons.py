"""A folder of a teacher's sentences, which is filled a file at a time so that a job can resume."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from allennlp.common import Tqdm
from more_itertools import chunked

from srl_plugins.corpus import CorpusError, Sentence, write_corpus
from srl_plugins.corpus.formats import annotations
from srl_plugins.corpus.jobs import begin, can_resume
from srl_plugins.distillation.teacher import Teacher

SENTENCES_PER_FILE = 2000

_ORIGIN_FILE = ".origin.json"


def claim_folder(folder: Path, origin: dict[str, Any]) -> None:
    """Creates the folder, or checks that what it holds was made from the same things."""
    if can_resume(record := folder / _ORIGIN_FILE, origin, folder):
        return
    folder.mkdir(parents=True, exist_ok=True)
    if any(not path.name.startswith(".") for path in folder.iterdir()):
        raise CorpusError(f"{folder} holds other files. Choose an empty folder.")
    begin(record, origin, folder)


def write_lessons(
    teacher: Teacher,
    sentences: Iterable[Sentence],
    folder: Path,
    kind: str,
    max_words: int | None = None,
) -> int:
    """Writes those of `KIND-0000.jsonl` and so on that are missing, and returns all their words.

    The file that reaches `max_words` is the last, so a greater limit adds files and changes none.
    """
    parts = (
        [] if max_words == 0 else list(_up_to(chunked(sentences, SENTENCES_PER_FILE), max_words))
    )
    for number, part in enumerate(Tqdm.tqdm(parts, f"Labelling {kind}", unit="file")):
        if not (path := folder / f"{kind}-{number:04d}.jsonl").exists():
            write_corpus(path, teacher.label(part), annotations.NAME)
    return sum(map(_words, parts))


def _up_to(parts: Iterable[list[Sentence]], max_words: int | None) -> Iterator[list[Sentence]]:
    total = 0
    for part in parts:
        yield part
        total += _words(part)
        if max_words is not None and total >= max_words:
            return


def _words(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)
