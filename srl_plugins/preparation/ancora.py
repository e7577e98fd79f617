"""AnCora's Spanish roles as spans and as head words, in the split of UD Spanish-AnCora."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path

from allennlp.common import Tqdm

from srl_plugins.corpus import CorpusError, Sentence, write_corpus
from srl_plugins.corpus.conversion import on_head_words
from srl_plugins.corpus.formats import ancora, conll2005, conll2009, conllu
from srl_plugins.corpus.sentence import Source
from srl_plugins.corpus.thematic_roles import ThematicRoles
from srl_plugins.preparation.ewt import SPLITS
from srl_plugins.preparation.releases import find_files

_DOCUMENT = r"([^/]+/[^/]+)\.tbf\.xml"


def prepare_ancora(folder: Path, sources: Sequence[Path]) -> Iterator[tuple[Path, list[Sentence]]]:
    """Writes each split in CoNLL-2005's and CoNLL-2009's layout, and yields file and content.

    For the ready model, it adds the training set's thematic roles and its trees with content heads.
    """
    files = find_files(sources, _DOCUMENT)
    held_out = _held_out_documents()
    splits: dict[str, list[Sentence]] = {split: [] for split in SPLITS}
    trees: list[Sentence] = []
    for name in Tqdm.tqdm(sorted(files), "Reading documents"):
        content, origin = files[name].content, files[name].origin
        splits[held_out.get(name, "train")] += ancora.parse_document(content, origin)
        if name not in held_out:
            parsed = ancora.parse_document(content, origin, content_heads=True)
            trees += (Sentence(sentence.words, tree=sentence.tree) for sentence in parsed)
    if empty := [split for split, sentences in splits.items() if not sentences]:
        raise CorpusError(
            f"No document of AnCora's {empty[0]} set was found. Get AnCora 3.0.1es from CLiC at "
            "the University of Barcelona, and give its tar file or folder with --from. Keep the "
            "names of its folders, such as 3LB-CAST, and of the .tbf.xml files."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for split, sentences in splits.items():
        for suffix, written, format_name in (
            ("conll05", list(map(_as_conll2005, sentences)), conll2005.FULL.NAME),
            ("conll09", list(map(_as_conll2009, sentences)), conll2009.NAME),
        ):
            path = folder / f"es_ancora-{split}.{suffix}"
            write_corpus(path, written, format_name)
            yield path, written
    ThematicRoles.from_sentences(splits["train"]).write(folder / "es_ancora-thematic-roles.json")
    write_corpus(path := folder / "es_ancora-train.conllu", trees, conllu.NAME)
    yield path, trees


def read_release(sources: Sequence[Path], split: str) -> Iterator[Sentence]:
    """A split as the XML has it, with the thematic roles that the prepared files lack."""
    files, held_out = find_files(sources, _DOCUMENT), _held_out_documents()
    for name in sorted(files):
        if held_out.get(name, "train") == split:
            yield from ancora.parse_document(files[name].content, files[name].origin)


def _held_out_documents() -> dict[str, str]:
    """The split of each dev and test document."""
    table = resources.files(__package__).joinpath("ancora_splits.tsv").read_text(encoding="utf-8")
    return dict(line.split("\t") for line in table.splitlines())


def _as_conll2005(sentence: Sentence) -> Sentence:
    lines = [f"{word} {tag} {parse_bit} * -" for word, tag, _, parse_bit in _rows(sentence)]
    return _with_columns(sentence, conll2005.FULL.NAME, lines)


def _as_conll2009(sentence: Sentence) -> Sentence:
    """The P-columns stay empty, since nothing in them would be a prediction."""
    tree = sentence.checked_tree()
    rows = enumerate(zip(_rows(sentence), tree.heads, tree.relations, strict=True), start=1)
    lines = [
        f"{number}\t{word}\t{lemma}\t_\t{tag}\t_\t_\t_\t{head}\t_\t{relation}\t_"
        for number, ((word, tag, lemma, _), head, relation) in rows
    ]
    return _with_columns(on_head_words(sentence), conll2009.NAME, lines)


def _rows(sentence: Sentence) -> list[list[str]]:
    assert sentence.source is not None
    return [line.split(" ") for line in sentence.source.lines]


def _with_columns(sentence: Sentence, format_name: str, lines: Sequence[str]) -> Sentence:
    """With a source from which that format's writer takes its leading columns."""
    return replace(sentence, source=Source(format_name, ancora.NAME, 1, tuple(lines)))
