"""PropBank.Br: nine columns, then a column of brackets per predicate. There are no senses.

ID, word, lemma, POS, features, head, function, parse bit, target. One release has clauses in place
of the head and the function.
"""

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats import brackets
from srl_plugins.corpus.formats.brackets import NO_TARGET, is_bracket_cell, split_row
from srl_plugins.corpus.formats.columns import Table, is_number
from srl_plugins.corpus.roles import Spelling, short_role
from srl_plugins.corpus.sentence import Frame, Sentence

NAME = "propbank_br"
FORM, LEMMA, POS, HEAD, FUNCTION, PARSE_BIT, TARGET = 1, 2, 3, 5, 6, 7, 8


def fitting_lines(block: Block) -> int:
    return sum(
        len(row) > TARGET
        and is_number(row[0])
        and is_bracket_cell(row[PARSE_BIT])
        and not is_bracket_cell(row[TARGET])
        and all(map(is_bracket_cell, row[TARGET + 1 :]))
        for row in map(split_row, block.lines)
    )


def parse(block: Block) -> list[Sentence]:
    table = Table(block, [split_row(line) for line in block.lines], range(len(block.lines)))
    predicates = table.filled(TARGET)
    table.check_numbering()
    table.check_width(TARGET + 1, len(predicates))
    frames = tuple(
        Frame.of_pieces(word, brackets.read_pieces(table, column), lemma=table.rows[word][TARGET])
        for column, word in enumerate(predicates, start=TARGET + 1)
    )
    tree = table.tree(HEAD, FUNCTION) if all(map(is_number, table.column(HEAD))) else None
    source = brackets.bracket_source(NAME, block)
    return [Sentence(table.column(FORM), frames, labelled=True, tree=tree, source=source)]


def render(sentence: Sentence, spell: Spelling | None = None) -> str:
    source = sentence.source
    if source and source.format == NAME:
        rows = [split_row(line)[:TARGET] for line in source.lines]
    else:
        words = enumerate(map(brackets.as_cell, sentence.words), start=1)
        rows = [[str(number), word, *"-----*"] for number, word in words]
    targets = {f.predicate: brackets.lemma_and_sense(sentence, f)[0] for f in sentence.frames or ()}
    for word, cells in enumerate(brackets.bracket_cells(sentence, spell or short_role)):
        rows[word] += [targets.get(word, NO_TARGET), *cells]
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"
