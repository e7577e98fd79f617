"""Annotation whose layers are in separate, line-aligned files, as in the CoNLL-2005 release."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from srl_plugins.corpus.files import Block, CorpusError, StrPath, corpus_files, read_blocks
from srl_plugins.corpus.formats import conll2005
from srl_plugins.corpus.formats.brackets import roleset_of, split_row
from srl_plugins.corpus.formats.detection import read_corpus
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
    given: for `train.02.props`, `train.02.words`, in the same folder or in `../words`.
    """
    sentences: list[Sentence] = []
    for path in corpus_files(props):
        own = list(read_corpus(path, encoding, expected_format))
        if words is None and own and own[0].source and own[0].source.format == conll2005.PROPS.NAME:
            own = _with_words(own, _words_beside(path), encoding)
            if senses is None and (beside := _beside(path, "senses")):
                own = _with_senses(own, beside, encoding)
        sentences += own
    if words is not None:
        sentences = _with_words(sentences, words, encoding)
    if senses is not None:
        sentences = _with_senses(sentences, senses, encoding)
    return iter(sentences)


def layers_beside(path: Path) -> list[Path]:
    """The files that reading a file of props may read too."""
    return [own for layer in ("words", "sem-synt", "senses") if (own := _beside(path, layer))]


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
    return [
        replace(sentence, words=tuple(split_row(line)[0] for line in block.lines))
        for sentence, block in _aligned(sentences, _blocks(location, encoding), location)
    ]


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
