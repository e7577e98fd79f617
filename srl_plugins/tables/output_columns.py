"""The columns of an output: those of the rows, where they came from, and what was kept."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from typing import Any

from srl_plugins.documents.extraction import Place
from srl_plugins.tables.rows import COLUMNS, Row, RowMaker

# An output has each of these only if one of its inputs needs it.
SOURCE_COLUMNS = {"file": str, "sheet": str, "page": int, "time": str}

_INT64, _EXACT_IN_FLOAT = 2**63, 2**53


class OutputColumns:
    """Learns the columns and their types from the rows, as they come."""

    def __init__(self) -> None:
        self._row_keys: set[str] = set()
        self._kept: dict[str, None] = {}
        self._types: dict[str, set[Any]] = {}

    def add(self, id: Any, rows: Sequence[Row], kept: dict[str, Any]) -> None:
        """One document's id, its rows, and the cells that are kept with each."""
        self._row_keys.update(*rows)
        self._kept |= dict.fromkeys(kept)
        for name, cell in ({"id": id, **kept} if rows else {}).items():
            if cell is not None:
                self._types.setdefault(name, set()).add(_kind(cell))

    def names(self, maker: RowMaker) -> list[str]:
        roles = self._row_keys.difference(COLUMNS, SOURCE_COLUMNS)
        return [*row_columns(maker, roles, self._row_keys), *self._kept_names().values()]

    def _kept_names(self) -> dict[str, str]:
        """A kept column such as `time` gives way only if the output has ours of that name."""
        return free_names(self._kept, self._row_keys)

    def joined(self, rows: Iterable[Row], kept: dict[str, Any]) -> Iterable[Row]:
        names = self._kept_names()
        cells = {names[name]: cell for name, cell in kept.items()}
        return (row | cells for row in rows) if cells else rows

    def types(self) -> dict[str, type]:
        """For the ids and each kept column, the type that holds all its cells unchanged."""
        types = {name: SOURCE_COLUMNS[name] for name in self._row_keys & SOURCE_COLUMNS.keys()}
        for name, kinds in self._types.items():
            if name == "id":
                types[name] = str if kinds == {int, float} else _common_type(kinds)
            else:
                types[self._kept_names()[name]] = _common_type(kinds)
        return types


class ZonedTime(datetime):
    """The type of a column whose times have a time zone."""


def free_names(kept: Collection[Any], ours: Collection[str]) -> dict[Any, Any]:
    """Each kept column's name in the output: one of `ours` gets `input_` until it is unique."""
    names, taken = {}, {*ours, *kept}
    for name in kept:
        names[name] = name
        while name in ours and names[name] in taken:
            names[name] = f"input_{names[name]}"
        taken.add(names[name])
    return names


def row_columns(maker: RowMaker, roles: Iterable[str], sources: Collection[str]) -> list[str]:
    id, *others = maker.columns(roles)
    return [id, *(name for name in SOURCE_COLUMNS if name in sources), *others]


def place_cell(places: Sequence[Place], offset: int) -> Row:
    """The page or the time of the character at `offset`."""
    _, place = places[max(0, bisect_right(places, offset, key=lambda place: place[0]) - 1)]
    return {"page" if isinstance(place, int) else "time": place}


def _kind(cell: Any) -> Any:
    if type(cell) is int and abs(cell) > _EXACT_IN_FLOAT:
        return "long" if abs(cell) < _INT64 else str
    if isinstance(cell, datetime):
        return ZonedTime if cell.tzinfo else datetime
    return type(cell)


def _common_type(kinds: set[Any]) -> type:
    for common, held in (int, {int, "long"}), (float, {int, float}), (date, {date}):
        if kinds <= held:
            return common
    if kinds <= {date, datetime}:
        return datetime
    return next(iter(kinds)) if len(kinds) == 1 else str
