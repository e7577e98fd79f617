"""CoNLL-2009: fourteen columns, then a role column per predicate.

ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APRED...
"""

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats.columns import (
    EMPTY,
    Table,
    is_head,
    new_rows,
    role_cells,
    split_cells,
)
from srl_plugins.corpus.roles import Spelling, short_role
from srl_plugins.corpus.sentence import Sentence

NAME = "conll2009"
FORM, HEAD, PHEAD, DEPREL, PDEPREL, FILLPRED, PRED = 1, 8, 9, 10, 11, 12, 13


def fitting_lines(block: Block) -> int:
    return sum(
        len(row) > FILLPRED
        and row[0].isdigit()
        and not row[6].isdigit()
        and is_head(row[HEAD])
        and is_head(row[PHEAD])
        and row[FILLPRED] in ("Y", *EMPTY)
        for row in map(split_cells, block.lines)
    )


def parse(block: Block) -> list[Sentence]:
    table = Table(block, [split_cells(line) for line in block.lines], range(len(block.lines)))
    table.check_numbering()
    with_roleset = table.filled(PRED)
    predicates = sorted({*with_roleset, *table.filled(FILLPRED)})
    width = max(map(len, table.rows))
    # A blind test file marks the predicates, but has no role columns and may lack PRED too.
    blind = width <= PRED + 1 and not with_roleset and (bool(predicates) or width <= PRED)
    if blind:
        table.check_width(max(width, FILLPRED + 1))
    else:
        if with_roleset and width == PRED + 1 + len(with_roleset):
            predicates = with_roleset  # the official scorer never reads FILLPRED
        table.check_width(PRED + 1, len(predicates))
    sentence = Sentence(
        table.column(FORM),
        table.frames(predicates, PRED),
        labelled=not blind,
        tree=table.tree(HEAD, DEPREL),
        outside_tree=table.tree(PHEAD, PDEPREL),
        source=table.source(NAME, PRED + 1),
    )
    return [sentence]


def render(sentence: Sentence, spell: Spelling | None = None) -> str:
    source = sentence.source
    if source and source.format == NAME:
        rows = [split_cells(line)[:FILLPRED] for line in source.lines]
    else:
        rows = new_rows(sentence, FILLPRED, {HEAD: sentence.tree, PHEAD: sentence.outside_tree})
    for row, cells in zip(rows, role_cells(sentence, spell or short_role), strict=True):
        row.append("_" if cells[0] == "_" else "Y")
        row.extend(cells if sentence.labelled else "_")
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"
