"""The open English span corpus: PropBank's skeletons, filled with the words of UD English EWT."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from allennlp.common import Tqdm

from srl_plugins.corpus import CorpusError, Sentence, write_corpus
from srl_plugins.corpus.files import split_blocks
from srl_plugins.corpus.formats import conll2005, conllu, gold_conll
from srl_plugins.corpus.formats.brackets import as_cell, split_row
from srl_plugins.corpus.sentence import Source
from srl_plugins.preparation.releases import Release

SPLITS = ("train", "dev", "test")
# The documents of GUM 5.1 whose texts are openly licensed, in the split of UD 2.5.
_GUM_DOCUMENTS = {
    "train": {
        "academic": "art census epistemic games implicature lighting replication thrones",
        "bio": "bernoulli enfant galois gordon hadid higuchi holt nida theodorus",
        "interview": "ants brotherhood chomsky cocktail daly dungeon herrick licen mckenzie "
        "messina onion shalev stardust",
        "news": "asylum clock crane election flag hackers ie9 imprisoned korea lanterns "
        "stampede taxes warhol warming worship",
        "voyage": "chatham cleveland cuba fortlee guadeloupe lodz merida phoenix socotra tulsa "
        "york",
    },
    "dev": {
        "academic": "exposure librarians",
        "bio": "byron emperor",
        "interview": "cyclone gaming peres",
        "news": "defector homeopathic iodine",
        "voyage": "athens coron isfahan",
    },
    "test": {
        "academic": "discrimination eegimaa",
        "bio": "dvorak jespersen",
        "interview": "hill libertarian mcguire",
        "news": "expo nasa sensitive",
        "voyage": "oakland thailand vavau",
    },
}


def _gum_documents(split: str) -> list[str]:
    genres = _GUM_DOCUMENTS[split].items()
    return [f"GUM_{genre}_{name}" for genre, names in genres for name in names.split()]


TREEBANK = Release(
    "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/"
    "d66085c1146283328dd503e6cc8da64d72149131/en_ewt-ud-{}.conllu",
    r"en_ewt-ud-(train|dev|test)\.conllu",
    "705a541a4e621e817f5a0aca6ae7276d9c5d830c3e0e55e6e4c4af3535213781",
    SPLITS,
)
SKELETONS = Release(
    "https://github.com/propbank/propbank-release/archive/"
    "4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz",
    r"ewt/(\w+/\d+/[^/]+)\.xml\.gold_skel",
    "b28e45115ad4c861d98069b2e3b23f6229ae35f33fe86acd7ddb3c7f9d3cc1d2",
)
GUM = Release(
    "https://raw.githubusercontent.com/amir-zeldes/gum/"
    "449342affd5ae843c659082b38391a7ed59337ea/dep/stanford/{}.conll10",
    r"stanford/(GUM_\w+)\.conll10",
    "cad54a7dcdd469d4cd8fdf3acf5d4f4c6dad20e5c0ef4025be72c7aa637affbf",
    [document for split in SPLITS for document in _gum_documents(split)],
)
_RELEASES = TREEBANK, SKELETONS, GUM


@dataclass(frozen=True)
class Sources:
    """The texts of the source files: by split, by path and by document."""

    treebank: Mapping[str, str]
    skeletons: Mapping[str, str]
    gum: Mapping[str, str]

    @classmethod
    def fetch(cls) -> "Sources":
        return cls.find(())

    @classmethod
    def find(cls, locations: Sequence[Path]) -> "Sources":
        """Among local copies. Without any, they are fetched."""
        found = [release.files(locations) for release in _RELEASES]
        missing = []
        for release, files in zip(_RELEASES, found, strict=True):
            missing += [release.address.format(name) for name in release.names if name not in files]
            missing += [] if files or release.names else [release.address]
        if missing:
            raise CorpusError(
                f"The local copies lack {len(missing)} of the sources; the first is {missing[0]}. "
                "Keep the sources' file names, and GUM's files in a folder named stanford."
            )
        return cls(*({name: file.text() for name, file in files.items()} for files in found))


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
        gum = [tree for name in _gum_documents(split) for tree in _trees(sources.gum[name], name)]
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
