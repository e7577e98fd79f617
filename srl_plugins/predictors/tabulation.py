"""From a stream of documents to their rows."""

import logging
from collections.abc import Iterable, Iterator

from srl_plugins.garbage import collector_paused
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.frames import FramesPredictor, has_failed
from srl_plugins.predictors.inputs import InputError
from srl_plugins.tables import Document, RowMaker
from srl_plugins.tables.rows import Row

logger = logging.getLogger(__name__)

Tabulated = tuple[Document, list[Row], bool]


def tabulate(
    predictor: FramesPredictor, documents: Iterable[Document], maker: RowMaker
) -> Iterator[list[Tabulated]]:
    """Batches of documents, each with its rows and whether it failed. A failure is logged."""
    items = ({"text": document.text, "document": document} for document in documents)
    for batch in input_batches(items, predictor.stream_batch_size):
        yield _tabulated(predictor, [item["document"] for item in batch], maker)  # type: ignore[misc]


@collector_paused()
def _tabulated(
    predictor: FramesPredictor, documents: list[Document], maker: RowMaker
) -> list[Tabulated]:
    passages, errors = [], [document.error for document in documents]
    for place, document in enumerate(documents):
        try:
            passages.append(predictor.passages({"text": document.text}))
        except InputError as error:
            passages.append([])
            errors[place] = str(error)
    labelled = iter(predictor.label_passages([own for some in passages for own in some]))
    done = []
    for document, some, cause in zip(documents, passages, errors, strict=True):
        sentences = [next(labelled) for _ in some]
        for problem in filter(None, [cause, *(own.get("error") for own in sentences)]):
            logger.warning("%s: %s", document.id, problem)
        rows = list(maker.rows({"sentences": sentences}, document.id))
        done.append((document, rows, bool(cause) or has_failed({"sentences": sentences})))
    return done
