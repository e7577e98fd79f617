"""Typed results as the rows of a table."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from srl_plugins.lexicon.role_names import base_role

if TYPE_CHECKING:
    from srl_plugins.results import LabelledArgument, LabelledFrame, Result

Row = dict[str, Any]

PREDICATE_COLUMNS = {
    "id": str,
    "sentence_index": int,
    "sentence": str,
    "predicate_index": int,
    "predicate": str,
    "lemma": str,
    "pos": str,
    "roleset": str,
    "meaning": str,
    "negated": bool,
    "voice": str,
    "auxiliary": bool,
}
ARGUMENT_COLUMNS = {
    "role": str,
    "role_meaning": str,
    "text": str,
    "head": str,
    "char_start": int,
    "char_end": int,
    "score": float,
}
FACT_COLUMNS = {
    "factual": bool,
    "factual_score": float,
    "modal": str,
    "parent_index": int,
    "parent_lemma": str,
    "parent_role": str,
    "said_by": str,
}
COLUMNS = PREDICATE_COLUMNS | ARGUMENT_COLUMNS | FACT_COLUMNS | {"short_text": str}

NO_FACTUALITY = (
    "The model has not learnt whether events happened, so it cannot keep only those that did. "
    "Leave out --factual-only or factual_only, or use srl://en."
)

# A column holds the frame's or argument's attribute of the same name, unless it is listed here.
_ATTRIBUTES = {
    "sentence": "sentence.clean_text",
    "predicate_index": "index",
    "predicate": "verb",
    "text": "clean_text",
}
# In a wide table, it parts the arguments that share a role.
SEVERAL_ARGUMENTS = " | "


def _cell_reader(*columns: str) -> Callable[[Any], Iterable[tuple[str, Any]]]:
    """A function from a frame or an argument to its cells in these columns."""
    read = attrgetter(*(_ATTRIBUTES.get(column, column) for column in columns))
    return lambda source: zip(columns, read(source), strict=True)


_frame_cells = _cell_reader(*list(PREDICATE_COLUMNS)[1:])
_fact_cells = _cell_reader(*FACT_COLUMNS)
_argument_cells = _cell_reader(*ARGUMENT_COLUMNS, "short_text")


@dataclass(frozen=True)
class RowMaker:
    """One row for each argument, and one for a predicate that has none.

    Args:
        wide: one row for each predicate, with a column for each role.
        min_score: leaves out the predicates and arguments that score less.
        verbs_only: leaves out nouns and adjectives. A light verb gets the roles of its noun.
        auxiliaries: whether to keep auxiliary verbs.
        factual_only: keeps only the verbs whose events happened, according to the author.
    """

    wide: bool = False
    min_score: float = 0.0
    verbs_only: bool = False
    auxiliaries: bool = True
    factual_only: bool = False

    def columns(self, roles: Iterable[str] = ()) -> list[str]:
        """The names of the columns. A wide table has one for each of `roles`, numbered first."""
        if not self.wide:
            return list(COLUMNS)
        names = {base_role(role) for label in roles for role in label.split("|") if role}
        ordered = sorted(names, key=lambda role: (not role[-1].isdigit(), role))
        return [*PREDICATE_COLUMNS, "score", *ordered, *FACT_COLUMNS]

    def rows(self, result: "Result", id: Any = None) -> Iterator[Row]:
        """The rows of a result. A wide row has cells only for the roles that its frame has."""
        if self.factual_only and any(
            s.frames and not s.factuality_judged for s in result.sentences
        ):
            raise ValueError(NO_FACTUALITY)
        for kept in filter(self.keeps, result.frames):
            frame = kept.with_noun_roles() if self.verbs_only else kept
            arguments = [a for a in frame.whole_arguments if a.score >= self.min_score]
            row = {} if self.wide else dict.fromkeys(COLUMNS)
            row["id"] = id
            row.update(_frame_cells(frame), score=frame.score)
            if self.wide:
                row.update(_by_role(arguments))
            row.update(_fact_cells(frame))
            if self.wide or not arguments:
                yield row
            else:
                yield from (row | dict(_argument_cells(argument)) for argument in arguments)

    def keeps(self, frame: "LabelledFrame") -> bool:
        """Whether the frame passes the filters."""
        return (
            frame.score >= self.min_score
            and (self.auxiliaries or not frame.auxiliary)
            and not (self.factual_only and not frame.factual)
            and not (self.verbs_only and frame.pos not in (None, "verb"))
        )


def _by_role(arguments: Iterable["LabelledArgument"]) -> Row:
    cells: Row = {}
    for argument in arguments:
        role, text = argument.role, argument.clean_text
        cells[role] = cells[role] + SEVERAL_ARGUMENTS + text if role in cells else text
    return cells
