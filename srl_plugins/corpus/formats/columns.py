"""What the dependency formats share: numbered rows, heads, and a role column per predicate."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import multimode

from srl_plugins.corpus.files import Block, CorpusError
from srl_plugins.corpus.roles import Spelling, are_short, long_role
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source, Tree

EMPTY = ("_", "-", "")
UNKNOWN_RELATION = "_"
UNSET = "null"  # what WebAnno and INCEpTION write for a predicate without a sense

_MEND_ROW = "; add the missing cells or remove the extra ones"


def split_cells(line: str) -> list[str]:
    """Tabs separate cells, so that a word may hold a space. A line without tabs uses spaces."""
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.split(" ") if cell]


def is_number(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 10


def is_head(cell: str) -> bool:
    return is_number(cell) or cell in EMPTY


@dataclass(frozen=True, slots=True)
class Table:
    """The word rows of a block, with each row's offset into the block's lines."""

    block: Block
    rows: list[list[str]]
    offsets: Sequence[int]

    def error(self, row: int, cause: str) -> CorpusError:
        return self.block.error(self.offsets[row], cause)

    def column(self, index: int) -> tuple[str, ...]:
        return tuple(row[index] for row in self.rows)

    def filled(self, index: int) -> list[int]:
        """The rows that have a value in a column."""
        return [
            i for i, row in enumerate(self.rows) if len(row) > index and row[index] not in EMPTY
        ]

    def check_numbering(self, column: int = 0, first: int = 1) -> None:
        for index, cell in enumerate(self.column(column)):
            if cell != str(index + first):
                hint = "; put a blank line between sentences" if cell == str(first) else ""
                raise self.error(index, f"the ID is {cell!r} where {index + first} is due{hint}")

    def check_width(self, fixed: int, predicates: int = 0) -> None:
        widths = list(map(len, self.rows))
        if set(widths) == {fixed + predicates}:
            return
        # A row that lost a cell can look like one more predicate, which every row then lacks.
        if fixed + predicates not in (usual := multimode(widths)):
            for index, width in enumerate(widths):
                if width not in usual:
                    raise self.error(
                        index, f"the row has {width} columns, and most have {usual[0]}{_MEND_ROW}"
                    )
        for index, row in enumerate(self.rows):
            if len(row) != fixed + predicates:
                due = f"{fixed + predicates} are due"
                if predicates:
                    due += f" ({fixed}, and one for each of the sentence's {predicates} predicates)"
                raise self.error(index, f"the row has {len(row)} columns where {due}{_MEND_ROW}")

    def tree(self, head_column: int, relation_column: int) -> Tree | None:
        heads = self.column(head_column)
        if all(head in EMPTY for head in heads):
            return None
        for index, head in enumerate(heads):
            if not is_number(head) or int(head) > len(heads):
                raise self.error(
                    index,
                    f"the head {head!r} in column {head_column + 1} is not a number "
                    f"from 0 to {len(heads)}; give the head's ID, or 0 for a root",
                )
        return Tree(tuple(map(int, heads)), self.column(relation_column))

    def frames(self, predicates: list[int], roleset_column: int) -> tuple[Frame, ...]:
        """The k-th predicate owns the k-th column after the roleset's, if the rows have one."""
        frames = []
        for column, predicate in enumerate(predicates, start=roleset_column + 1):
            pieces = (
                Argument(word, word + 1, long_role(role))
                for word in self.filled(column)
                for role in self.rows[word][column].split("|")
                if role not in EMPTY
            )
            (roleset,) = self.rows[predicate][roleset_column : roleset_column + 1] or [""]
            known = roleset not in (*EMPTY, UNSET)
            frames.append(Frame.of_pieces(predicate, pieces, roleset if known else None))
        return tuple(frames)

    def source(self, format_name: str, first_role_column: int) -> Source:
        cells = (cell for row in self.rows for cell in row[first_role_column:] if cell != "_")
        short = are_short(role for cell in cells for role in cell.split("|"))
        return Source(format_name, self.block.path, self.block.line, self.block.lines, short)


def _as_cell(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text).strip(" ") or "_"


def role_cells(sentence: Sentence, spell: Spelling, mark_verb: bool = False) -> list[list[str]]:
    """For each word, its roleset cell and then one role cell per predicate."""
    frames = sentence.frames or ()
    rows = [["_"] * (1 + len(frames)) for _ in sentence.words]
    for column, frame in enumerate(frames, start=1):
        lemma = frame.lemma or sentence.words[frame.predicate]
        rows[frame.predicate][0] = _as_cell(frame.roleset or f"{lemma}.01")
        for piece in frame.pieces if mark_verb else frame.arguments:
            if piece.end - piece.start != 1:
                raise CorpusError("a dependency format cannot hold an argument of several words")
            cell, role = rows[piece.start][column], spell(piece.role)
            rows[piece.start][column] = role if cell == "_" else f"{cell}|{role}"
    return rows


def new_rows(sentence: Sentence, width: int, trees: Mapping[int, Tree | None]) -> list[list[str]]:
    """Rows with the ID, the word, and each tree in the head column that it is keyed by.

    The relation follows the heads, after as many columns as there are trees.
    """
    rows = [[str(i + 1), _as_cell(w), *"_" * (width - 2)] for i, w in enumerate(sentence.words)]
    for column, tree in trees.items():
        if tree is not None:
            for row, head, relation in zip(rows, tree.heads, tree.relations, strict=True):
                row[column], row[column + len(trees)] = str(head), relation
    return rows
