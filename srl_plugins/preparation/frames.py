"""PropBank's English frame files, and a corpus of their examples."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from allennlp.common import Tqdm

from srl_plugins.corpus import CorpusError, Sentence, write_corpus
from srl_plugins.corpus.files import corpus_files
from srl_plugins.corpus.formats import annotations
from srl_plugins.corpus.formats.frame_files import read_frame_files
from srl_plugins.corpus.overlap import HeldOutText
from srl_plugins.dataset_readers.locations import local_path
from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.preparation.frame_examples import example_sentences
from srl_plugins.preparation.sources import find_texts, texts_in_tar

ADDRESS = "https://github.com/propbank/propbank-frames/archive/refs/tags/v3.4.0.tar.gz"
EXAMPLES_FILE = "examples.jsonl"

_FRAME_FILE = r"frames/([^/\\:]+)\.xml"


def prepare_frames(
    folder: Path, sources: Sequence[Path] = (), held_out: Iterable[Sentence] = ()
) -> tuple[int, list[Sentence]]:
    """Writes the files and `EXAMPLES_FILE`, and returns the number of rolesets and the examples.

    Without local `sources` the release is fetched. Examples with `held_out` text are left out.
    """
    if sources:
        texts = find_texts([path for own in sources for path in corpus_files(own)], _FRAME_FILE)
    else:
        texts = texts_in_tar(Path(local_path(ADDRESS)), _FRAME_FILE)
    if not texts:
        raise CorpusError(f"The local copies hold no frames/*.xml. The release is at {ADDRESS}.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.xml").write_text(text, encoding="utf-8")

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
