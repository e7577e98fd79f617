"""What the span formats share: one column of brackets per predicate, such as `(A0*`, `*)`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from srl_plugins.corpus.columns import Table
from srl_plugins.corpus.files import Block, CorpusError
from srl_plugins.corpus.roles import VERB_ROLES, Spelling, are_short, long_role
from srl_plugins.corpus.rolesets import split_roleset
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source

NO_TARGET = "-"

# CoNLL-2004 repeats the label before a closing bracket.
_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")


def split_row(line: str) -> list[str]:
    """Only spaces and tabs separate cells: a word may hold, or be, any other blank."""
    return re.split(r"[ \t]+", line)


def is_bracket_cell(cell: str) -> bool:
    return cell == "*" or _CELL.fullmatch(cell) is not None


def read_frame(table: Table, column: int, predicate: int) -> Frame:
    opened: list[tuple[int, str]] = []
    pieces = []
    for word, row in enumerate(table.rows):
        if (cell := row[column]) == "*":
            continue
        if not (match := _CELL.fullmatch(cell)):
            raise table.error(
                word, f"{cell!r} in column {column + 1} is not a cell such as *, (A0* or *)"
            )
        opened += [(word, role) for role in match[1].split("(")[1:]]
        for _ in range(match[2].count(")")):
            if not opened:
                raise table.error(word, f"{cell!r} in column {column + 1} closes no open bracket")
            start, role = opened.pop()
            pieces.append(Argument(start, word + 1, long_role(role)))
    if opened:
        start, role = opened[0]
        raise table.error(start, f"the bracket '({role}' in column {column + 1} is never closed")
    return frame_of(predicate, pieces)


def frame_of(predicate: int, pieces: Sequence[Argument]) -> Frame:
    ordered = sorted(set(pieces))
    return Frame(
        predicate,
        tuple(piece for piece in ordered if piece.role not in VERB_ROLES),
        verb_pieces=tuple(piece for piece in ordered if piece.role in VERB_ROLES),
    )


def with_sense(frame: Frame, lemma: str, sense: str) -> Frame:
    """`XX` is the corpora's mark for a sense that was not decided."""
    known = sense not in (NO_TARGET, "_", "XX") and not is_bracket_cell(sense)
    return replace(frame, lemma=lemma, roleset=f"{lemma}.{sense}" if known else None)


def bracket_source(format_name: str, block: Block) -> Source:
    short = are_short(re.findall(r"\(([^()*\s]+)\*", " ".join(block.lines)))
    return Source(format_name, block.path, block.line, block.lines, short)


def all_pieces(frame: Frame) -> list[Argument]:
    verb = frame.verb_pieces or (Argument(frame.predicate, frame.predicate + 1, "V"),)
    return sorted([*verb, *frame.arguments])


def lemma_and_sense(sentence: Sentence, frame: Frame) -> tuple[str, str]:
    lemma, sense = split_roleset(frame.roleset or sentence.words[frame.predicate])
    lemma = as_cell(frame.lemma or (lemma if frame.roleset else sentence.words[frame.predicate]))
    return "_" if lemma == NO_TARGET else lemma, sense if frame.roleset and sense else NO_TARGET


def as_cell(word: str) -> str:
    return re.sub(r"[ \t\r\n]", "_", word) or "_"


def bracket_cells(sentence: Sentence, spell: Spelling) -> list[list[str]]:
    """For each word, one cell per predicate."""
    rows: list[list[str]] = [[] for _ in sentence.words]
    for frame in sentence.frames or ():
        cells = ["*"] * len(rows)
        pieces = sorted(all_pieces(frame), key=lambda piece: piece.end - piece.start)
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
