"""Part-of-speech tags, lemmas and constituents, from the columns that a sentence was read with.

Only training uses them, so the formats' parsers leave them in the sentence's `source`.
"""

import re

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats import (
    ancora,
    conll2005,
    conll2009,
    conllu,
    gold_conll,
    pbsense,
    propbank_br,
    universal_propositions,
    universal_propositions_2,
)
from srl_plugins.corpus.formats.brackets import split_row
from srl_plugins.corpus.formats.columns import EMPTY, split_cells
from srl_plugins.corpus.sentence import Argument, Sentence, Source

_NO_TAG = (*EMPTY, "*", "XX")
_WORD_CLASS = re.compile(r"(?P<verb>V|AUX)|(?P<noun>N(?!UM|FP)|PROPN)|(?P<adjective>JJ|ADJ)", re.I)
_GOLD_CONLL = (gold_conll.CONLL2012.NAME, gold_conll.PROPBANK.NAME)
_UNIVERSAL = (
    universal_propositions.ENGLISH.NAME,
    universal_propositions.OTHER_LANGUAGES.NAME,
    *universal_propositions_2.LAYOUTS,
    pbsense.NAME,
)
_CONLL2005 = tuple(layout.NAME for layout in conll2005.LAYOUTS if layout.target_column > 1)
# Of two columns, the first that is filled counts.
_TAG_COLUMNS = {
    conll2009.NAME: slice(4, 6),
    **dict.fromkeys(_UNIVERSAL, slice(3, 5)),
    **dict.fromkeys(_GOLD_CONLL, slice(gold_conll.POS, gold_conll.POS + 1)),
    **dict.fromkeys(_CONLL2005, slice(1, 2)),
    ancora.NAME: slice(ancora.TAG, ancora.TAG + 1),
    propbank_br.NAME: slice(propbank_br.POS, propbank_br.POS + 1),
}
_PARSE_COLUMN = {
    **dict.fromkeys(_GOLD_CONLL, gold_conll.PARSE_BIT),
    **dict.fromkeys((conll2005.FULL.NAME, "conll2005_4"), 2),
    ancora.NAME: ancora.PARSE_BIT,
    propbank_br.NAME: propbank_br.PARSE_BIT,
}
_WITH_LEMMAS = (ancora.NAME, conll2009.NAME, propbank_br.NAME, *_UNIVERSAL)  # in the third column
_ROOTS = ("S1", "TOP", "ROOT")


def word_class(tag: str) -> str | None:
    """One of `WORD_CLASSES`, for a Penn, Chinese Treebank or universal tag."""
    match = _WORD_CLASS.match(tag)
    return match.lastgroup if match else None


def tags(sentence: Sentence) -> list[str | None]:
    """Each word's tag. The list is empty if the format has no such column."""
    source = sentence.source
    if source is None or source.format not in _TAG_COLUMNS:
        return list(sentence.tags)
    cells = (row[_TAG_COLUMNS[source.format]] for row in _rows(source))
    return [next((tag for tag in pair if tag not in _NO_TAG), None) for pair in cells]


def lemmas(sentence: Sentence) -> list[str | None]:
    """Each word's lemma. The list is empty unless the format has one for every word."""
    source = sentence.source
    if source is None or source.format not in _WITH_LEMMAS:
        return []
    return [None if row[2] in EMPTY else row[2] for row in _rows(source)]


def constituents(sentence: Sentence) -> list[Argument]:
    """The phrases, with their labels as `role`; of those over the same words, the outermost.

    The list is empty without a parse, or if its brackets do not match.
    """
    source = sentence.source
    if source is None or source.format not in _PARSE_COLUMN:
        return []
    opened: list[tuple[int, str]] = []
    labels: dict[tuple[int, int], str] = {}
    for word, cell in enumerate(row[_PARSE_COLUMN[source.format]] for row in _rows(source)):
        opened += [(word, label) for label in re.findall(r"\(([^()*]*)", cell)]
        if cell.count(")") > len(opened):
            return []
        for _ in range(cell.count(")")):
            start, label = opened.pop()
            if label and label not in _ROOTS:
                labels[start, word + 1] = label
    return [] if opened else sorted(Argument(*span, label) for span, label in labels.items())


def _rows(source: Source) -> list[list[str]]:
    block = Block(source.path, source.line, source.lines)
    if source.format in _UNIVERSAL:
        return conllu.word_table(block).rows
    if source.format in _GOLD_CONLL:
        return gold_conll.word_table(block).rows
    return list(map(split_cells if source.format == conll2009.NAME else split_row, block.lines))
