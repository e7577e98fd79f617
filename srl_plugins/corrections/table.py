"""From a corrected table to training sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from allennlp.common import Tqdm
from more_itertools import chunked, map_reduce

from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corrections.derived import unused_edits, with_document_speakers
from srl_plugins.corrections.filters import with_inferred_filters
from srl_plugins.corrections.labels import Labels
from srl_plugins.corrections.report import EditError, Report
from srl_plugins.corrections.sentences import SentenceRows
from srl_plugins.corrections.sheet import SheetSentence, read_sheets
from srl_plugins.predictors.inputs import InputError, Passage
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.results import LabelledSentence
from srl_plugins.tables import RowMaker


def corrected_sentences(
    paths: Sequence[Path],
    pipeline: Pipeline,
    labels: Labels,
    maker: RowMaker,
    report: Report,
    encoding: str | None = None,
    infer_filters: bool = True,
) -> list[tuple[Sentence, bool]]:
    """Each sentence of the tables, and whether it was edited. Raises `CorpusError` on a refusal.

    The model labels the sentences again. That shows what was edited, and gives what a table omits.

    Args:
        maker: has the filters that the tables are known to be made with.
    """
    sheets = read_sheets(paths, encoding, labels.roles, report)
    matched = list(_sentence_rows(sheets, pipeline, report))
    if not matched:
        report.check()
        raise CorpusError(f"{paths[0]} has no rows.")
    if infer_filters:
        maker = with_inferred_filters(maker, matched, report)
    documents = map_reduce(sorted(matched, key=lambda rows: rows.index.zfill(9)), attrgetter("id"))
    mended = {rows.id for rows in matched if rows.shows_mending}
    versions: dict[SentenceRows, Sequence[LabelledSentence]] = {}
    for document in documents.values():
        versions |= zip(
            document, with_document_speakers([rows.predicted for rows in document]), strict=True
        )
    sentences = []
    for rows in matched:
        edits = len(report.edits)
        sentence = rows.corrected(labels, maker, rows.id in mended)
        frames = sentence.labelled_frames
        relabelled = pipeline.builder.sentence(rows.passage, frames)
        report.unused += unused_edits(rows.rows, versions[rows], relabelled, maker)
        if any(frame.factual_score is not None for frame in frames):
            sentence = _with_factual_scores(sentence, rows)
        sentences.append((sentence, len(report.edits) > edits))
    report.check()
    return sentences


def _sentence_rows(
    sheets: Sequence[SheetSentence], pipeline: Pipeline, report: Report
) -> Iterator[SentenceRows]:
    batches = list(chunked(sheets, pipeline.batch_size))
    for batch in Tqdm.tqdm(batches, "Labelling again", unit="batch", disable=len(batches) < 4):
        passages: list[tuple[SheetSentence, Passage]] = []
        for sheet in batch:
            with report.refusing(sheet.rows[0].place):
                passages.append((sheet, _passage(sheet.text, pipeline)))
        results = pipeline.label([passage for _, passage in passages])
        for (sheet, passage), result in zip(passages, results, strict=True):
            with report.refusing(sheet.rows[0].place):
                if result.error:
                    raise EditError(result.error)
                yield SentenceRows(sheet, passage, result, report)


def _passage(text: str, pipeline: Pipeline) -> Passage:
    try:
        (passage,) = pipeline.split({"sentence": text})
    except InputError as error:
        raise EditError(str(error)) from None
    return passage


def _with_factual_scores(sentence: Sentence, rows: SentenceRows) -> Sentence:
    """In a rated sentence, a frame without a score cannot be judged. So the model's scores stay."""
    scores = {f.index: f.factual_score for f in rows.predicted.frames}
    frames = (
        replace(frame, factual_score=scores.get(frame.predicate))
        if frame.factual_score is None
        else frame
        for frame in sentence.labelled_frames
    )
    return replace(sentence, frames=tuple(frames), rated=True)
