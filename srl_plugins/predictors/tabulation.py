"""From a stream of documents to their rows."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.inputs import InputError
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.tables import Document, RowMaker
from srl_plugins.tables.rows import COLUMNS, Row

logger = logging.getLogger(__name__)

Tabulated = tuple[Document, list[Row], bool]


def tabulate(
    pipeline: Pipeline, documents: Iterable[Document], maker: RowMaker
) -> Iterator[list[Tabulated]]:
    """Batches of documents, each with its rows and whether it failed. A failure is logged."""
    items: Iterator[dict[str, Any]] = ({"text": d.text, "document": d} for d in documents)
    for batch in input_batches(items, pipeline.batch_size):
        done = []
        for item, result in zip(batch, pipeline.run(batch, warn=False), strict=True):
            document = item["document"]
            for problem in filter(None, [document.error, *result.errors]):
                logger.warning("%s: %s", document.id, problem)
            rows = list(maker.rows(result, document.id))
            done.append((document, rows, bool(document.error) or result.failed))
        yield done


def data_frame(pipeline: Pipeline, texts: Any, column: str | None, **options: Any) -> Any:
    """The work of `Labeller.to_frame`."""
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_frame needs pandas. Run: pip install pandas") from error
    if isinstance(texts, pandas.DataFrame):
        if list(texts.columns).count(column) != 1:
            raise InputError(f"Name the column of texts, one of {list(texts.columns)}.")
        texts = texts[column]
    if isinstance(texts, str) or hasattr(texts, "columns"):
        raise InputError("to_frame takes a list of strings, a Series or a pandas DataFrame.")
    series = texts if isinstance(texts, pandas.Series) else pandas.Series(list(texts), dtype=object)
    pipeline.check_filters(maker := RowMaker(**options))
    results = zip(series.index, pipeline.stream_texts(series), strict=True)
    rows = [row for id, result in results for row in maker.rows(result, id)]
    columns = maker.columns({key for row in rows for key in row}.difference(COLUMNS))
    kinds = {int: "Int64", bool: "boolean", float: "float64"}
    types = {name: kinds[COLUMNS[name]] for name in columns if COLUMNS.get(name) in kinds}
    return pandas.DataFrame(rows, columns=columns).astype(types)
