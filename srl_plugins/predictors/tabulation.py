"""From a stream of documents to their rows."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from os import PathLike
from typing import Any, NamedTuple

from srl_plugins.predictors.batches import MAX_BATCH_CHARACTERS, input_batches
from srl_plugins.predictors.inputs import MAX_DOCUMENT_CHARACTERS, InputError
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.results import Result
from srl_plugins.tables import Document, DocumentReader, RowMaker
from srl_plugins.tables.output_columns import SOURCE_COLUMNS, OutputColumns, free_names, place_cell
from srl_plugins.tables.rows import COLUMNS, Row

logger = logging.getLogger(__name__)

_PANDAS_TYPES = {int: "Int64", bool: "boolean", float: "float64"}


class Tabulated(NamedTuple):
    document: Document
    rows: list[Row]
    failed: bool


def tabulate(
    pipeline: Pipeline, documents: Iterable[Document], maker: RowMaker
) -> Iterator[list[Tabulated]]:
    """Batches of documents, each with its rows and whether it failed. A failure is logged."""
    for batch in input_batches(documents, pipeline.batch_size, lambda document: len(document.text)):
        texts = [{"text": document.text} for document in batch if not _is_long(document)]
        results = iter(pipeline.run(texts, warn=False))
        done = []
        for document in batch:
            parts = (
                _in_parts(pipeline, document.text) if _is_long(document) else [(0, next(results))]
            )
            done.append(_tabulated(document, parts, maker))
        yield done


def _is_long(document: Document) -> bool:
    """A whole file may pass the limit of one input. A table's cell may not."""
    return len(document.text) > MAX_DOCUMENT_CHARACTERS and not document.location


def _in_parts(pipeline: Pipeline, text: str) -> Iterator[tuple[int, Result]]:
    """The result of each part, with its offset. A part ends with a paragraph if it can."""
    start = 0
    while start < len(text):
        if (end := start + MAX_BATCH_CHARACTERS) < len(text):
            breaks = "\n\n", "\n\r\n", ".\n", ".\r\n", ". ", "\n", " "
            found = ((text.rfind(mark, start, end), len(mark)) for mark in breaks)
            end = next((index + length for index, length in found if index > start), end)
        yield start, *pipeline.run([{"text": text[start:end]}], warn=False)  # type: ignore[misc]
        start = end


def _tabulated(
    document: Document, parts: Iterable[tuple[int, Result]], maker: RowMaker
) -> Tabulated:
    problems, failed = [*document.warnings, document.error], True
    rows, sentences = [], 0
    for offset, result in parts:
        part_rows = list(maker.rows(result, document.id))
        if document.places:
            _add_places(part_rows, result, document, offset)
        for row in part_rows if document.source else ():
            row |= document.source
        for row in part_rows if offset else ():
            row["sentence_index"] += sentences
            row |= {key: row[key] + offset for key in row if _is_offset(key, row[key])}
        rows += part_rows
        problems += result.errors
        sentences, failed = sentences + len(result.sentences), failed and result.failed
    for problem in filter(None, problems):
        logger.warning("%s: %s", document.location or document.id, problem)
    return Tabulated(document, rows, failed or bool(document.error))


def _is_offset(column: str, cell: Any) -> bool:
    return column.endswith(("char_start", "char_end")) and cell is not None


def _add_places(rows: list[Row], result: Result, document: Document, offset: int) -> None:
    """The page or time at which a row's argument starts, or else its predicate."""
    starts = {(frame.sentence_index, frame.index): frame.char_start for frame in result.frames}
    for row in rows:
        if (start := row.get("char_start")) is None:
            start = starts[row["sentence_index"], row["predicate_index"]]
        row |= place_cell(document.places, offset + (start or 0))


def data_frame(
    pipeline: Pipeline,
    texts: Any,
    column: str | None,
    keep_columns: str | Sequence[Any] = (),
    **options: Any,
) -> Any:
    """The work of `Labeller.to_frame`."""
    pandas = _pandas()
    kept = list(dict.fromkeys([keep_columns] if isinstance(keep_columns, str) else keep_columns))
    if isinstance(table := texts, pandas.DataFrame):
        names = list(table.columns)
        if names.count(column) != 1:
            raise InputError(f"Name the column of texts, one of {names}.")
        if unknown := [name for name in kept if names.count(name) != 1]:
            raise InputError(f"keep_columns has {unknown[0]!r}, which is not just one of {names}.")
        texts = table[column]
    elif kept:
        raise InputError("keep_columns needs a DataFrame.")
    if isinstance(texts, str | PathLike) or hasattr(texts, "columns"):
        raise InputError(
            "to_frame takes a list of strings, a Series or a pandas DataFrame. For files, use "
            "files_to_frame."
        )
    series = texts if isinstance(texts, pandas.Series) else pandas.Series(list(texts), dtype=object)
    pipeline.check_filters(maker := RowMaker(**options))
    rows, positions, columns = [], [], OutputColumns()
    results = zip(series.index, pipeline.stream_texts(series), strict=True)
    for position, (id, result) in enumerate(results):
        columns.add(id, new_rows := list(maker.rows(result, id)), {})
        rows += new_rows
        positions += [position] * len(new_rows)
    frame = _typed_frame(rows, columns.names(maker))
    for name, new in free_names(kept, {*frame.columns, *COLUMNS}).items():
        frame[new] = table[name].iloc[positions].reset_index(drop=True)  # an index may repeat
    return frame


def files_frame(pipeline: Pipeline, inputs: Any, **options: Any) -> Any:
    """The work of `Labeller.files_to_frame`."""
    _pandas()
    reading = {f.name: options.pop(f.name) for f in fields(DocumentReader) if f.name in options}
    if isinstance(reading.get("keep_columns"), str):
        reading["keep_columns"] = [reading["keep_columns"]]
    reader, maker = DocumentReader(**reading), RowMaker(**options)
    pipeline.check_filters(maker)
    files = reader.files(list(map(str, [inputs] if isinstance(inputs, str | PathLike) else inputs)))
    done = [one for batch in tabulate(pipeline, reader.documents(files), maker) for one in batch]
    columns = OutputColumns()
    for document, rows, _ in done:
        columns.add(document.id, rows, document.kept)
    joined = [row for document, rows, _ in done for row in columns.joined(rows, document.kept)]
    return _typed_frame(joined, columns.names(maker), columns.types())


def _typed_frame(rows: list[Row], columns: list[str], types: dict[str, type] | None = None) -> Any:
    """Each column is built in its type, since one with gaps would pass through floats."""
    pandas, kinds = _pandas(), {**SOURCE_COLUMNS, **COLUMNS, **(types or {})}
    dtypes = {name: _PANDAS_TYPES.get(kinds.get(name, str)) for name in columns}
    if types and types.get("id") is str:
        dtypes["id"] = "object"
    cells = {name: [row.get(name) for row in rows] for name in columns}
    return pandas.DataFrame(
        {name: pandas.Series(cells[name], dtype=dtypes[name]) for name in cells}
    )


def _pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("A DataFrame needs pandas. Run: pip install pandas") from error
    return pandas
