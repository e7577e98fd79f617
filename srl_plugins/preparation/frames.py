"""PropBank's English frame files, and a corpus of their examples."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from allennlp.common import Tqdm

from srl_plugins.corpus import CorpusError, Sentence, write_corpus
from srl_plugins.corpus.formats import annotations
from srl_plugins.corpus.formats.frame_files import parse_frame_file, read_frame_files
from srl_plugins.corpus.overlap import HeldOutText
from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.preparation.frame_examples import example_sentences
from srl_plugins.preparation.releases import Release, SourceFile

RELEASE = Release(
    "https://github.com/propbank/propbank-frames/archive/refs/tags/v3.4.0.tar.gz",
    r"frames/([^/\\:]+)\.xml",
    "51fdea19409d832738e8cd32119c3c4e27d24fb80b8103eec9f7755450f5ef77",
)
EXAMPLES_FILE = "examples.jsonl"

logger = logging.getLogger(__name__)


def prepare_frames(
    folder: Path, sources: Sequence[Path] = (), held_out: Iterable[Sentence] = ()
) -> tuple[int, list[Sentence]]:
    """Writes the files and `EXAMPLES_FILE`, and returns the number of rolesets and the examples.

    Without local `sources` the release is fetched. Examples with `held_out` text are left out, and
    so, with a warning, is a malformed file.
    """
    files = RELEASE.files(sources)
    sound = {name: file for name, file in files.items() if _is_sound(file)}
    if not sound:
        raise CorpusError(
            f"The local copies hold no readable frames/*.xml. The release is at {RELEASE.address}."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, file in sound.items():
        (folder / f"{name}.xml").write_bytes(file.content)

    rolesets, unseen = list(read_frame_files(folder)), HeldOutText(held_out)
    lexicon = FrameLexicon.build((roleset for roleset, _ in rolesets), "en")
    examples = [
        sentence
        for roleset, elements in Tqdm.tqdm(rolesets, "Reading examples")
        for sentence in example_sentences(roleset.name, elements, lexicon)
        if not unseen.overlaps(sentence)
    ]
    write_corpus(folder / EXAMPLES_FILE, examples, annotations.NAME)
    return len(rolesets), examples


def _is_sound(file: SourceFile) -> bool:
    try:
        parse_frame_file(file.content, file.origin)
    except CorpusError as error:
        logger.warning("%s. Its rolesets are left out.", error)
        return False
    return True
