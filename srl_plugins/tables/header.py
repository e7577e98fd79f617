"""What every kind of table is read as, and how its header is found among its first rows."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile
from typing import Any

from more_itertools import spy

from srl_plugins.corpus import CorpusError

# An export may have a title, notes and blank rows above its header.
MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Unreadable:
    """Stands for a row or a cell that has no value."""

    cause: str


@dataclass(frozen=True)
class Merged:
    """A cell that shares the value of the one above it."""

    value: Any


Record = Sequence[Any] | Unreadable
# A row's cells by column. A blank row has none.
Cells = dict[str, Any] | Unreadable


@dataclass(frozen=True)
class Table:
    """`rows` takes the columns that will be used. `sheet` is named if its workbook has several.

    `preview` has the text of the first few rows below the header.
    """

    header: list[str]
    rows: Callable[[Collection[str]], Iterator[Cells]]
    sheet: str | None = None
    error: str | None = None
    has_titles: bool = False
    first_row: int = 1  # its number in a spreadsheet, which counts the header
    preview: Sequence[str] = ()

    @classmethod
    def failed(cls, error: str, sheet: str | None = None) -> "Table":
        return cls([], lambda columns: iter(()), sheet, error)

    def column(self, name: str) -> str:
        """The one column with that name, in this case or else in any."""
        found = [column for column in self.header if column == name]
        found = found or [column for column in self.header if column.lower() == name.lower()]
        if len(found) != 1:
            raise CorpusError(f"It has {len(found) or 'no'} columns named {name!r}. {self.listed}")
        return found[0]

    def usual_columns(self, names: Collection[str]) -> list[str]:
        return list(dict.fromkeys(column for column in self.header if column.lower() in names))

    @property
    def listed(self) -> str:
        return f"Its columns are {', '.join(map(repr, self.header))}."


def with_header(
    records: Iterable[Record], names: Collection[str], sheet: str | None = None
) -> Table:
    """A table whose header is the row that `header_index` finds."""
    start, rest = spy(records, MOST_TITLE_ROWS)
    index = header_index(start, names)
    first = next(islice(rest, index, None), ())
    if isinstance(first, Unreadable):
        return Table.failed(first.cause, sheet)
    header = list(map(_name, first))

    def cells(record: Record) -> Cells:
        if isinstance(record, Unreadable):
            return record
        # Files that were joined repeat their header.
        is_header = len(header) > 1 and all(map(str.__eq__, map(_name, record), header))
        if not filled(record) or (is_header and len(record) >= len(header)):
            return {}
        return dict(zip(header, record, strict=False))

    has_titles = any(isinstance(row, Unreadable) or filled(row) for row in start[:index])
    below = (row for row in start[index + 1 :] if not isinstance(row, Unreadable) and filled(row))
    return Table(
        header * any(header),
        lambda columns: map(cells, rest),
        sheet,
        has_titles=has_titles,
        first_row=index + 2,
        preview=[" ".join(map(_name, row)).strip() for row in below],
    )


def header_index(start: Sequence[Record], names: Collection[str]) -> int:
    """The first row with one of `names`, in lower case; or else the first that is no title.

    A name below a row that is as wide as its own is taken for a cell of data. In a single
    column, where width tells nothing, it is the header if it comes second or is the only name.
    """
    rows = [row if isinstance(row, Sequence) else [row] for row in start]
    first = next((index for index, row in enumerate(rows) if filled(row)), 0)
    found = [index for index, row in enumerate(rows) if has_name(row, names)]
    # Notes as wide as the table are told from data by a second usual name, or by a blank row.
    if sure := [index for index in found if has_name(rows[index], ["id"])]:
        return sure[0]
    named = found[0] if found else None
    if named is None or (named != first and _name(rows[named][0]).isdigit()):
        return _below_titles(rows, first)
    if named == first or max(map(filled, rows[:named])) < filled(rows[named]):
        return named
    if max(map(filled, rows[: named + 1])) == 1 and (named == first + 1 or len(names) == 1):
        return named
    return named if not filled(rows[named - 1]) else first


def _below_titles(rows: Sequence[Sequence[Any]], first: int) -> int:
    """A title fills one cell at the left, above wider rows. In prose, a space follows a comma."""
    used = [(index, row) for index, row in enumerate(rows) if filled(row)]
    margin = min(
        (len(list(takewhile(lambda c: not filled([c]), row))) for _, row in used), default=0
    )
    table = list(dropwhile(lambda numbered: not filled(numbered[1][margin + 1 :]), used))
    wide = [row for _, row in table if filled(row) > 1 and not str(row[1]).startswith(" ")]
    return table[0][0] if len(wide) > max(1, len(used) / 2) and wide[0] is table[0][1] else first


def has_name(row: Sequence[Any], names: Collection[str]) -> bool:
    return any(_name(cell).lower() in names for cell in row)


def filled(row: Sequence[Any]) -> int:
    return sum(
        cell is not None and (not isinstance(cell, str) or bool(cell.strip())) for cell in row
    )


def _name(cell: Any) -> str:
    value = cell.value if isinstance(cell, Merged) else cell
    return "" if value is None else str(value).removeprefix("\ufeff").strip()
