"""What the span formats share: one column of brackets per predicate, such as `(A0*`, `*)`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from srl_plugins.corpus.files import Block, CorpusError
from srl_plugins.corpus.formats.columns import EMPTY, UNSET, Table
from srl_plugins.corpus.roles import Spelling, are_short, long_role
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source
from srl_plugins.lexicon.rolesets import split_roleset

NO_TARGET = "-"

# CoNLL-2004 repeats the label before a closing bracket.
_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")
_OPENING = re.compile(r"\(([^()*\s]+)\*")


def split_row(line: str) -> list[str]:
    """Only spaces and tabs separate cells: a word may hold, or be, any other blank."""
    cells = line.replace("\t", " ").split(" ")
    return cells if all(cells) else [cell for cell in cells if cell]


def is_bracket_cell(cell: str) -> bool:
    return cell == "*" or _CELL.fullmatch(cell) is not None


@lru_cache(maxsize=4096)
def _opened_and_closed(cell: str) -> tuple[tuple[str, ...], int] | None:
    match = _CELL.fullmatch(cell)
    return match and (tuple(map(long_role, match[1].split("(")[1:])), match[2].count(")"))


def read_pieces(table: Table, column: int) -> list[Argument]:
    opened: list[tuple[int, str]] = []
    pieces = []
    for word, cell in [(i, row[column]) for i, row in enumerate(table.rows) if row[column] != "*"]:
        if not (parsed := _opened_and_closed(cell)):
            raise table.error(
                word, f"{cell!r} in column {column + 1} is not a cell such as *, (A0* or *)"
            )
        roles, closed = parsed
        for role in roles:
            opened.append((word, role))
        if closed > len(opened):
            raise table.error(word, f"{cell!r} in column {column + 1} closes no open bracket")
        for _ in range(closed):
            start, role = opened.pop()
            pieces.append(Argument(start, word + 1, role))
    if opened:
        start, role = opened[0]
        cell = table.rows[start][column]
        raise table.error(start, f"the bracket {cell!r} in column {column + 1} is never closed")
    return pieces


def roleset_of(lemma: str, sense: str) -> str | None:
    """`XX` is the corpora's mark for a sense that was not decided.

    Annotation tools may leave the lemma empty, and put the whole roleset in the sense's column.
    """
    if sense in (*EMPTY, UNSET, "XX") or sense.endswith(".XX") or is_bracket_cell(sense):
        return None
    if re.fullmatch(r".*[^\W\d].*\..+", sense):
        return sense
    if lemma == NO_TARGET:
        return None if sense.isdigit() else sense
    return f"{lemma}.{sense}"


def bracket_source(format_name: str, block: Block) -> Source:
    short = are_short(match[1] for match in _OPENING.finditer(" ".join(block.lines)))
    return Source(format_name, block.path, block.line, block.lines, short)


def lemma_and_sense(sentence: Sentence, frame: Frame) -> tuple[str, str]:
    lemma, sense = split_roleset(frame.roleset or sentence.words[frame.predicate])
    # A corpus keeps its targets, by which srl-eval.pl pairs frames. A result's lemma, such as
    # "approval", need not be its roleset's, and would read back as another roleset.
    if sentence.source or not frame.roleset:
        lemma = frame.lemma or (lemma if frame.roleset else sentence.words[frame.predicate])
    lemma = as_cell(lemma)
    unfit = lemma == NO_TARGET or is_bracket_cell(lemma)
    return "_" if unfit else lemma, as_cell(sense) if frame.roleset and sense else NO_TARGET


def as_cell(word: str) -> str:
    return re.sub(r"[ \t\r\n]", "_", word) or "_"


def bracket_cells(sentence: Sentence, spell: Spelling) -> list[list[str]]:
    """For each word, one cell per predicate."""
    rows: list[list[str]] = [[] for _ in sentence.words]
    for frame in sentence.frames or ():
        cells = ["*"] * len(rows)
        pieces = sorted(frame.pieces, key=lambda piece: piece.end - piece.start)
        for index, piece in enumerate(pieces):
            if any(
                (inner.start < piece.start < inner.end) or (inner.start < piece.end < inner.end)
                for inner in pieces[:index]
            ):
                raise CorpusError("brackets cannot hold two arguments that cross")
            cells[piece.start] = f"({spell(piece.role)}{cells[piece.start]}"
            cells[piece.end - 1] += ")"
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    return rows


def join_rows(rows: Sequence[Sequence[str]]) -> str:
    return "".join(" ".join(row) + "\n" for row in rows) + "\n"
