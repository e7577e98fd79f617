"""The open English span corpus: PropBank's skeletons, filled with the words of UD English EWT."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from allennlp.common import Tqdm

from srl_plugins.corpus import CorpusError, Sentence, write_corpus
from srl_plugins.corpus.files import corpus_files, split_blocks
from srl_plugins.corpus.formats import conll2005, conllu, gold_conll
from srl_plugins.corpus.formats.brackets import as_cell, split_row
from srl_plugins.corpus.sentence import Source
from srl_plugins.dataset_readers.locations import local_path
from srl_plugins.preparation.gum import gum_documents
from srl_plugins.preparation.sources import find_texts, texts_in_tar

SPLITS = ("train", "dev", "test")
_UD_ADDRESS = (
    "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/"
    "d66085c1146283328dd503e6cc8da64d72149131/en_ewt-ud-{}.conllu"
)
_GUM_ADDRESS = (
    "https://raw.githubusercontent.com/amir-zeldes/gum/"
    "449342affd5ae843c659082b38391a7ed59337ea/dep/stanford/{}.conll10"
)
_SKELETONS_ADDRESS = (
    "https://github.com/propbank/propbank-release/archive/"
    "4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"
)
_UD_FILE = r"en_ewt-ud-(train|dev|test)\.conllu"
_GUM_FILE = r"stanford/(GUM_\w+)\.conll10"
_SKELETON_FILE = r"ewt/(\w+/\d+/[^/]+)\.xml\.gold_skel"
_GUM_DOCUMENTS = [document for split in SPLITS for document in gum_documents(split)]


@dataclass(frozen=True)
class Sources:
    """The texts of the source files: by split, by path and by document."""

    treebank: Mapping[str, str]
    skeletons: Mapping[str, str]
    gum: Mapping[str, str]

    @classmethod
    def fetch(cls) -> "Sources":
        def texts(address: str, names: Sequence[str]) -> dict[str, str]:
            paths = {
                name: local_path(address.format(name)) for name in Tqdm.tqdm(names, "Fetching")
            }
            return {name: Path(path).read_text(encoding="utf-8") for name, path in paths.items()}

        skeletons = texts_in_tar(Path(local_path(_SKELETONS_ADDRESS)), _SKELETON_FILE)
        return cls(texts(_UD_ADDRESS, SPLITS), skeletons, texts(_GUM_ADDRESS, _GUM_DOCUMENTS))

    @classmethod
    def find(cls, locations: Sequence[Path]) -> "Sources":
        paths = [path for location in locations for path in corpus_files(location)]
        found = cls(*(find_texts(paths, name) for name in (_UD_FILE, _SKELETON_FILE, _GUM_FILE)))
        missing = [
            *(_UD_ADDRESS.format(split) for split in SPLITS if split not in found.treebank),
            *([] if found.skeletons else [_SKELETONS_ADDRESS]),
            *(_GUM_ADDRESS.format(name) for name in _GUM_DOCUMENTS if name not in found.gum),
        ]
        if missing:
            raise CorpusError(
                f"The local copies lack {len(missing)} of the sources; the first is {missing[0]}. "
                "Keep the sources' file names, and GUM's files in a folder named stanford."
            )
        return found


def prepare_ewt(sources: Sources, folder: Path) -> Iterator[tuple[Path, list[Sentence]]]:
    """Writes each split's span corpus and two treebanks, and yields each file with its content."""
    skeletons = _skeletons_by_id(sources.skeletons)
    folder.mkdir(parents=True, exist_ok=True)
    for split in SPLITS:
        treebank = _trees(sources.treebank[split], f"en_ewt-ud-{split}.conllu")
        pairs = ((tree, skeletons.get(conllu.comment(tree, "sent_id") or "")) for tree in treebank)
        spans = [
            _filled(skeleton, tree.words)
            for tree, skeleton in pairs
            if skeleton and len(skeleton.words) == len(tree.words)
        ]
        if not spans:
            raise CorpusError(f"No sentence of en_ewt-ud-{split}.conllu has a PropBank skeleton.")
        gum = [tree for name in gum_documents(split) for tree in _trees(sources.gum[name], name)]
        for name, sentences, format_name in (
            (f"en_ewt-{split}.conll05", spans, conll2005.FULL.NAME),
            (f"en_ewt-ud-{split}.conllu", treebank, conllu.NAME),
            (f"en_gum-sd-{split}.conllu", gum, conllu.NAME),
        ):
            write_corpus(folder / name, sentences, format_name)
            yield folder / name, sentences


def _trees(text: str, name: str) -> list[Sentence]:
    return [sentence for block in split_blocks(text, name) for sentence in conllu.parse(block)]


def _skeletons_by_id(texts: Mapping[str, str]) -> dict[str, Sentence]:
    """Sentence k of `answers/00/X`, from 0, is the treebank's `answers-X-` and k + 1."""
    skeletons = {}
    for path, text in Tqdm.tqdm(texts.items(), "Reading skeletons"):
        genre, _, document = path.split("/")
        for block in split_blocks(text, path):
            for sentence in gold_conll.PROPBANK.parse(block):
                number = int(split_row(block.lines[0])[gold_conll.PART]) + 1
                skeletons[f"{genre}-{document}-{number:04d}"] = sentence
    return skeletons


def _filled(skeleton: Sentence, words: Sequence[str]) -> Sentence:
    """With the words, and with a source that holds CoNLL-2005's leading columns."""
    assert skeleton.source is not None
    lines = []
    for word, row in zip(words, map(split_row, skeleton.source.lines), strict=True):
        parse_bit = re.sub(r"^\(TOP\b", "(S1", row[gold_conll.PARSE_BIT])
        lines.append(f"{as_cell(word)} {row[gold_conll.POS]} {parse_bit} * -")
    source = Source(conll2005.FULL.NAME, skeleton.source.path, 1, tuple(lines), short_roles=True)
    return replace(skeleton, words=tuple(words), source=source)
