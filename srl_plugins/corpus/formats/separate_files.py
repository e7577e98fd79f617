"""Annotation whose layers are in separate, line-aligned files, as in the CoNLL-2005 release."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from srl_plugins.corpus.files import Block, CorpusError, StrPath, corpus_files, read_blocks
from srl_plugins.corpus.formats import conll2005, conllu, universal_propositions_2
from srl_plugins.corpus.formats.brackets import roleset_of, split_row
from srl_plugins.corpus.formats.detection import parse_file, with_words_checked
from srl_plugins.corpus.sentence import Sentence


def read_layers(
    props: StrPath,
    words: StrPath | None = None,
    senses: StrPath | None = None,
    encoding: str = "utf-8",
    expected_format: str | None = None,
) -> Iterator[Sentence]:
    """The sentences of `props`, in any format, with the other layers put in.

    A file of props alone takes its words and senses from the files named like it, unless they are
    given: for `train.02.props`, `train.02.words`, in the same folder or in `../words`. `words`
    has a word a line, or is a treebank.
    """
    sentences: list[Sentence] = []
    paths = corpus_files(props)
    # AnCora's release has its licences among its documents.
    for path in [path for path in paths if ".tbf.xml" in path.name] or paths:
        part = list(parse_file(path, encoding, expected_format))
        source = part[0].source if part else None
        if words is None and source and source.format == conll2005.PROPS.NAME:
            part = _with_words(part, _words_beside(path), encoding)
            if senses is None and (beside := _beside(path, "senses")):
                part = _with_senses(part, beside, encoding)
        if words is None:
            _check_words(part, path)
        sentences += part
    if words is not None:
        sentences = _with_words(sentences, words, encoding)
        _check_words(sentences, words)
    if senses is not None:
        sentences = _with_senses(sentences, senses, encoding)
    return iter(sentences)


def _check_words(sentences: Sequence[Sentence], location: StrPath) -> None:
    """Treebanks whose text is licensed apart have `_` for every word, which real text may hold."""
    blank = [set(with_words_checked(s).words) == {conll2005.UNKNOWN_WORD} for s in sentences]
    if 2 * sum(blank) > len(blank):
        raise CorpusError(
            f"{location}: the words are masked as {conll2005.UNKNOWN_WORD}. Fill them in from the "
            "corpus's text, as its instructions say."
        )


def layers_beside(path: Path) -> list[Path]:
    """The files that reading a file of props may read too."""
    return [found for layer in ("words", "sem-synt", "senses") if (found := _beside(path, layer))]


def _beside(path: Path, layer: str) -> Path | None:
    if "props" not in path.name:
        return None
    name = layer.join(path.name.rsplit("props", 1)).removesuffix(".gz")
    folders = path.parent, path.resolve().parent.parent / layer
    options = (folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".gz"))
    return next((option for option in options if option.is_file()), None)


def _words_beside(path: Path) -> Path:
    if found := _beside(path, "words") or _beside(path, "sem-synt"):
        return found
    raise CorpusError(
        f"{path} holds props without words. Put the words beside it, in a file with 'words' in "
        """place of 'props' in its name, or give {"props": ..., "words": ...} as the path."""
    )


def _blocks(location: StrPath, encoding: str) -> list[Block]:
    return [block for path in corpus_files(location) for block in read_blocks(path, encoding)]


def _with_words(sentences: Sequence[Sentence], location: StrPath, encoding: str) -> list[Sentence]:
    blocks = _blocks(location, encoding)
    if sentences and universal_propositions_2.is_stand_off(sentences[0]):
        return list(universal_propositions_2.merged(sentences, _trees(blocks)))
    if any(map(_is_tree, blocks[:2])):  # the first may hold only comments
        trees = ((tree.source, tree.words) for tree in _trees(blocks))
        blocks = [Block(source.path, source.line, words) for source, words in trees if source]
    else:
        blocks = [replace(b, lines=tuple(split_row(line)[0] for line in b.lines)) for b in blocks]
    pairs = _aligned(sentences, blocks, location)
    return [replace(sentence, words=block.lines) for sentence, block in pairs]


def _is_tree(block: Block) -> bool:
    return conllu.fitting_lines(block) == len(conllu.word_table(block).rows) > 0


def _trees(blocks: Sequence[Block]) -> list[Sentence]:
    return [tree for block in blocks for tree in conllu.parse(block)]


def _with_senses(sentences: Sequence[Sentence], location: StrPath, encoding: str) -> list[Sentence]:
    return [
        replace(
            sentence,
            frames=tuple(
                replace(
                    f, roleset=roleset_of(f.lemma or "", split_row(block.lines[f.predicate])[0])
                )
                for f in sentence.frames or ()
            ),
        )
        for sentence, block in _aligned(sentences, _blocks(location, encoding), location)
    ]


def _aligned(
    sentences: Sequence[Sentence], layer: Sequence[Block], location: StrPath
) -> list[tuple[Sentence, Block]]:
    pairs = list(zip(sentences, layer, strict=False))
    for sentence, block in pairs:
        if len(block.lines) != len(sentence.words):
            raise block.error(
                0,
                f"the sentence has {len(block.lines)} words, but the one at {sentence.source} "
                f"has {len(sentence.words)}",
            )
    if len(layer) != len(sentences):
        raise CorpusError(f"{location} has {len(layer)} sentences, but the props {len(sentences)}")
    return pairs
