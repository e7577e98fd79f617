"""Treebanks in CoNLL-U and CoNLL-X, which have the word, head and relation in the same columns.

The `conllu` package is not used: it reports no line numbers, and drops the columns after the tenth.
"""

import re

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats.columns import Table, is_head, new_rows, split_cells
from srl_plugins.corpus.roles import Spelling
from srl_plugins.corpus.sentence import Sentence, Source

NAME = "conllu"
FORM, HEAD, DEPREL, WIDTH = 1, 6, 7, 10

_NOT_A_WORD = re.compile(r"#|\d+[-.]\d+\s")  # a comment, a multiword token or an empty node


def word_table(block: Block) -> Table:
    offsets = [i for i, line in enumerate(block.lines) if not _NOT_A_WORD.match(line)]
    return Table(block, [split_cells(block.lines[offset]) for offset in offsets], offsets)


def fitting_rows(table: Table, width: int) -> int:
    return sum(len(row) == width and row[0].isdigit() and is_head(row[HEAD]) for row in table.rows)


def fitting_lines(block: Block) -> int:
    return fitting_rows(word_table(block), WIDTH)


def parse(block: Block) -> list[Sentence]:
    table = word_table(block)
    if not table.rows:
        return []
    table.check_numbering()
    table.check_width(WIDTH)
    source = Source(NAME, block.path, block.line, block.lines)
    return [Sentence(table.column(FORM), tree=table.tree(HEAD, DEPREL), source=source)]


def render_with(sentence: Sentence, format_name: str, kept: int, cells: list[list[str]]) -> str:
    """Each word's first `kept` columns and then its `cells`, among the source's other lines."""
    source = sentence.source
    if source and source.format == format_name:
        lines = list(source.lines)
        table = word_table(Block(source.path, source.line, source.lines))
        rows, offsets = table.rows, table.offsets
    else:
        rows = new_rows(sentence, kept, {HEAD: sentence.tree})
        lines, offsets = [""] * len(rows), range(len(rows))
    for offset, row, added in zip(offsets, rows, cells, strict=True):
        lines[offset] = "\t".join(row[:kept] + added)
    return "\n".join(lines) + "\n\n"


def render(sentence: Sentence, spell: Spelling | None = None) -> str:
    return render_with(sentence, NAME, WIDTH, [[] for _ in sentence.words])


def comment(sentence: Sentence, key: str) -> str | None:
    """The value of a sentence's `# key = value` line."""
    lines = sentence.source.lines if sentence.source else ()
    matches = (re.match(rf"#\s*{key}\s*=\s*(.*)", line) for line in lines)
    return next((match[1] for match in matches if match), None)
