"""Reading a table of frames back, as its rows gathered by sentence."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import READ_ERRORS
from srl_plugins.corrections.cells import as_text
from srl_plugins.corrections.report import EditError, Note, Place, Report
from srl_plugins.documents.extraction import OTHER_ENCODING, DocumentError, is_garbled
from srl_plugins.tables.formats import input_format_of
from srl_plugins.tables.header import Merged, Table, Unreadable
from srl_plugins.tables.rows import COLUMNS, SEVERAL_ARGUMENTS
from srl_plugins.tables.sources import name_of, open_tables
from srl_plugins.tables.writing import without_formula_marks

_FILE_ERRORS: tuple[type[Exception], ...] = (CorpusError, DocumentError, *READ_ERRORS)
_REQUIRED_COLUMNS = ("sentence", "predicate")
_SENTENCE_COLUMNS = ("id", "sentence_index", "sentence")
_PREDICATE_COLUMNS = ("predicate", "predicate_index")
_ROLE_COLUMN = re.compile(r"(?i)A(RG)?([0-9A]|M-\w+)|ARG\w*")
# Two sentences under one id and number that are less alike come from two documents.
_MIN_SIMILARITY = 0.85


@dataclass(frozen=True, eq=False)
class Row:
    """An argument's cells, or a bare predicate's. A wide table's row gives one for each role."""

    place: Place
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


@dataclass
class SheetSentence:
    id: str
    index: str
    text: str
    rows: list[Row] = field(default_factory=list)


def is_frame_table(path: Path, encoding: str | None) -> bool:
    """Corpora are also kept as `.tsv` and `.jsonl`, so there the header decides."""
    format = input_format_of(path)
    if format not in ("tsv", "jsonl"):
        return format in ("csv", "excel", "parquet")
    return any(_has_frame_columns(table) for table in _tables(path, encoding))


def read_sheets(
    paths: Sequence[Path], encoding: str | None, roles: Collection[str], report: Report
) -> list[SheetSentence]:
    """The rows may stand in any order. A column that is named as one of `roles` is a wide one."""
    sentences: dict[tuple[str, ...], SheetSentence] = {}
    for path in paths:
        rows = _with_omitted_cells(list(_rows(path, encoding, roles, report)), report)
        found: dict[tuple[str, ...], SheetSentence] = {}
        for row in rows:
            key = row["id"], row["sentence_index"], " ".join(row["sentence"].split())
            found.setdefault(key, SheetSentence(*key)).rows.append(row)
        _check_one_wording(found.values(), report)
        sentences |= {(str(path), *key): sentence for key, sentence in found.items()}
    return list(sentences.values())


def _tables(path: Path, encoding: str | None) -> Iterator[Table]:
    try:
        yield from open_tables(path, input_format_of(path) or "csv", ["predicate"], encoding)
    except _FILE_ERRORS as error:
        raise CorpusError(f"{path}: {error}") from None


def _has_frame_columns(table: Table) -> bool:
    return all(table.usual_columns([name]) for name in _REQUIRED_COLUMNS)


def _rows(
    path: Path, encoding: str | None, roles: Collection[str], report: Report
) -> Iterator[Row]:
    """Of a workbook, sheets without our columns are passed over, as notes or charts."""
    causes, has_frames = [], False
    for table in _tables(path, encoding):
        source = name_of(path) + (f", sheet {table.sheet!r}" if table.sheet else "")
        if table.error or is_garbled("".join(table.header)):
            raise CorpusError(f"{source}: {table.error or OTHER_ENCODING}")
        if _has_frame_columns(table):
            has_frames = True
            try:
                yield from _table_rows(table, source, roles, report)
            except CorpusError as error:
                raise CorpusError(f"{source}: {error}") from None
        else:
            causes.append(table.listed)
    if not has_frames:
        raise CorpusError(
            f"{path} is no table of srl-label's, which has the columns 'sentence' and "
            f"'predicate'. {' '.join(causes)}"
        )


def _table_rows(table: Table, source: str, roles: Collection[str], report: Report) -> Iterator[Row]:
    columns = {name: table.column(name) for name in COLUMNS if table.usual_columns([name])}
    wide = [name for name in table.header if name in roles or _ROLE_COLUMN.fullmatch(name)]
    if "role" in columns and "text" in columns:
        wide = []
    elif "role" in columns or "text" in columns or not wide:
        raise CorpusError(f"It needs 'role' and 'text', or a column for each role. {table.listed}")
    columns |= {name: table.column(name) for name in wide}
    for number, record in enumerate(table.rows(columns.values()), start=table.first_row):
        with report.refusing(place := Place(source, number)):
            if isinstance(record, Unreadable):
                raise EditError(record.cause)
            cells = {name: _cell(record.get(column)) for name, column in columns.items()}
            if any(cells.values()):
                yield from _by_role(place, cells, wide)


def _cell(cell: object) -> str:
    value = cell.value if isinstance(cell, Merged) else cell
    if isinstance(value, Unreadable):
        raise EditError(value.cause)
    if is_garbled(text := as_text(value)):
        raise EditError(OTHER_ENCODING)
    if text in ("#NAME?", "#VALUE!", "#REF!"):
        raise EditError(f"A cell holds the spreadsheet's error {text}. Type it again after a '.")
    return without_formula_marks(text)


def _by_role(place: Place, cells: dict[str, str], wide: Sequence[str]) -> list[Row]:
    arguments = [
        {"role": role, "text": text.strip()}
        for role in wide
        for text in _arguments(cells.pop(role), cells["sentence"])
    ]
    return [Row(place, cells | argument) for argument in arguments or [{}]]


def _arguments(cell: str, sentence: str) -> list[str]:
    return (
        [cell]
        if cell and cell in sentence
        else cell.split(SEVERAL_ARGUMENTS.strip())
        if cell
        else []
    )


def _with_omitted_cells(rows: Sequence[Row], report: Report) -> Iterator[Row]:
    """A new row may leave out its sentence and predicate, if they are those of the row above."""
    texts = {(row["id"], row["sentence_index"]): row["sentence"] for row in rows if row["sentence"]}
    above = Row(Place("", 0), {})
    for row in rows:
        cells = dict(row.cells)
        if all(row[column] in ("", above[column]) for column in _SENTENCE_COLUMNS):
            same = [
                *_SENTENCE_COLUMNS,
                *(() if any(map(cells.get, _PREDICATE_COLUMNS)) else _PREDICATE_COLUMNS),
            ]
            if row.place.source == above.place.source:
                cells |= {column: above[column] for column in same}
        if not cells["sentence"] and row["id"]:
            cells["sentence"] = texts.get((row["id"], row["sentence_index"]), "")
        if cells["sentence"] and any(map(cells.get, _PREDICATE_COLUMNS)):
            yield (above := Row(row.place, cells))
        else:
            missing = "predicate" if cells["sentence"] else "sentence"
            report.refusals.append(Note(row.place, f"It has no {missing}."))


def _check_one_wording(sentences: Iterable[SheetSentence], report: Report) -> None:
    """A sentence that was reworded in only some of its rows would lose the others' arguments."""
    by_number = defaultdict(list)
    for sentence in sentences:
        by_number[sentence.id, sentence.index].append(sentence)
    for (id, _), group in by_number.items():
        if id and len(group) == 2:
            rare, usual = sorted(group, key=lambda sentence: len(sentence.rows))
            if SequenceMatcher(None, rare.text, usual.text).ratio() >= _MIN_SIMILARITY:
                cause = (
                    f"Its sentence differs from that of row {usual.rows[0].place.number}, which "
                    "has the same id and sentence_index. Make them equal."
                )
                report.refusals.append(Note(rare.rows[0].place, cause))
