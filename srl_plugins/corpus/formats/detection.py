"""Telling the formats apart, and reading and writing any of them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from srl_plugins.corpus.files import (
    Block,
    CorpusError,
    StrPath,
    corpus_files,
    open_file,
    read_blocks,
    replacing,
)
from srl_plugins.corpus.formats import (
    ancora,
    annotations,
    conll2005,
    conll2009,
    conllu,
    gold_conll,
    json_lines,
    other_systems,
    pbsense,
    predictions,
    propbank_br,
    universal_propositions,
    universal_propositions_2,
)
from srl_plugins.corpus.roles import Spelling, long_role, short_role
from srl_plugins.corpus.sentence import Sentence


class UnknownFormatError(CorpusError):
    """No line of a file fits any format."""


class Format(Protocol):
    @property
    def NAME(self) -> str: ...

    def fitting_lines(self, block: Block) -> int:
        """How many of a block's lines look like this format."""

    def parse(self, block: Block) -> list[Sentence]: ...

    def render(self, sentence: Sentence, spell: Spelling | None = None) -> str:
        """Without `spell`, roles are spelt as is usual in the format."""


# Of formats that fit a file equally well, the first wins.
_FORMATS: tuple[Format, ...] = (
    conll2009,
    conllu,
    universal_propositions.ENGLISH,
    universal_propositions.OTHER_LANGUAGES,
    *universal_propositions_2.LAYOUTS.values(),
    pbsense,
    gold_conll.CONLL2012,
    gold_conll.PROPBANK,
    *conll2005.LAYOUTS,
    propbank_br,
    predictions,
    json_lines,
    annotations,
    *other_systems.LAYOUTS,
)
FORMATS = {format.NAME: format for format in _FORMATS}
DEPENDENCY_FORMATS = (
    conll2009.NAME,
    universal_propositions.ENGLISH.NAME,
    universal_propositions.OTHER_LANGUAGES.NAME,
    universal_propositions_2.HEADS.NAME,
    pbsense.NAME,
)
SPAN_FORMATS = (
    *conll2005.NAMES,
    gold_conll.CONLL2012.NAME,
    gold_conll.PROPBANK.NAME,
    propbank_br.NAME,
    ancora.NAME,
    universal_propositions_2.SPANS.NAME,
    json_lines.NAME,
    annotations.NAME,
    *other_systems.NAMES,
)
TREE_FORMATS = (conllu.NAME, *DEPENDENCY_FORMATS)

_SAMPLED_BLOCKS = 100
_MASKED_WORD = "[WORD]"


def detect_format(path: StrPath, encoding: str = "utf-8") -> str:
    """The name of a file's format, found from its content."""
    if ancora.is_document(path):
        return ancora.NAME
    return _best_format(path, list(read_blocks(path, encoding)), None).NAME


def is_corpus(path: StrPath, encoding: str = "utf-8") -> bool:
    """Tells a corpus, even a damaged one, from prose in which a line happens to fit a format."""
    if ancora.is_document(path):
        return True
    blocks = list(read_blocks(path, encoding))
    try:
        format = _best_format(path, blocks, None)
    except UnknownFormatError:
        return False
    lines = [line for block in blocks for line in block.lines]
    # A line that ends in a dash is a word without a predicate, in some layout.
    has_roles = format.NAME not in conll2005.NAMES or any("*" in line for line in lines)
    return has_roles and 3 * sum(map(format.fitting_lines, blocks)) >= len(lines)


def read_corpus(
    location: StrPath, encoding: str = "utf-8", expected_format: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a file, folder or glob, each file in the format that its content has.

    A file that looks like no format is read as `expected_format`, so that the error names a line.
    Of a file with both heads and spans, the heads are read unless that format is one of spans.
    """
    for path in corpus_files(location):
        yield from map(with_words_checked, parse_file(path, encoding, expected_format))


def parse_file(path: StrPath, encoding: str, expected_format: str | None) -> Iterator[Sentence]:
    """As `read_corpus`, but the sentences may still need their words from another file."""
    if ancora.is_document(path):
        yield from ancora.read_document(path)
        return
    blocks = list(read_blocks(path, encoding))
    format = _best_format(path, blocks, expected_format)
    for block in blocks:
        yield from format.parse(block)


def with_words_checked(sentence: Sentence) -> Sentence:
    """Refuses a sentence whose publisher has left out or masked its words."""
    if sentence.words[:1] == ("_",) and universal_propositions_2.is_stand_off(sentence):
        raise CorpusError(
            f"{sentence.source}: Universal Propositions 2.0 holds no words, and needs those of its "
            'UD treebank. Give {"props": "FILE.conllup", "words": "TREEBANK.conllu"} as the path.'
        )
    if sentence.words[:1] == (_MASKED_WORD,) and len(set(sentence.words)) == 1:
        raise CorpusError(
            f"{sentence.source}: the words are masked as {_MASKED_WORD}. Fill them in from the "
            "treebank with the corpus's own script, which writes .gold_conll files. "
            "'allennlp srl-prepare ewt data/ewt' does so for the English Web Treebank."
        )
    return sentence


def write_corpus(path: StrPath, sentences: Iterable[Sentence], format_name: str) -> None:
    """Writes UTF-8, compressed if the name says so. A failure leaves an existing file whole."""
    sentences = list(sentences)
    spell = _source_spelling(sentences, format_name)
    text = "".join(FORMATS[format_name].render(sentence, spell) for sentence in sentences)
    if format_name == gold_conll.CONLL2012.NAME:
        text = gold_conll.with_documents_closed(text)
    with replacing(path) as staged, open_file(staged, "wb") as file:
        file.write(text.encode("utf-8"))


def _source_spelling(sentences: Sequence[Sentence], format_name: str) -> Spelling | None:
    """The official scorers compare labels as strings, so a corpus keeps its spelling."""
    alike = conll2005.NAMES if format_name in conll2005.NAMES else (format_name,)
    for source in (sentence.source for sentence in sentences):
        if source and source.format in alike and source.short_roles is not None:
            return short_role if source.short_roles else long_role
    return None


def _best_format(path: StrPath, blocks: Sequence[Block], expected_format: str | None) -> Format:
    """The format that most lines fit, so that a broken row does not change the answer."""
    if not blocks:
        raise CorpusError(f"{path}: the file is empty; give another, or take it out of the folder")
    sample = blocks[:: 1 + len(blocks) // _SAMPLED_BLOCKS]
    votes = {name: sum(map(format.fitting_lines, sample)) for name, format in FORMATS.items()}
    best = max(votes, key=votes.__getitem__)
    if best == conllu.NAME and any(map(pbsense.has_predicate, blocks)):  # too few for the sample
        best = pbsense.NAME
    if best == universal_propositions_2.HEADS.NAME and expected_format in SPAN_FORMATS:
        best = universal_propositions_2.SPANS.NAME
    if votes[best]:
        return FORMATS[best]
    if expected_format:
        return FORMATS[expected_format]
    cause = f"the file is in none of the known formats ({', '.join(FORMATS)}); convert it to one"
    raise UnknownFormatError(*blocks[0].error(0, cause).args)
