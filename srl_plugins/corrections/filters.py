"""Telling rows that a filter left out of a table from rows that a person deleted."""

from collections.abc import Sequence
from dataclasses import replace

from srl_plugins.corpus import CorpusError
from srl_plugins.corrections.cells import as_score
from srl_plugins.corrections.report import Report
from srl_plugins.corrections.sentences import SentenceRows
from srl_plugins.tables import RowMaker

_FILTERS = {
    "--verbs-only": {"verbs_only": True},
    "--no-auxiliaries": {"auxiliaries": False},
    "--factual-only": {"factual_only": True},
}
# A kind of row was filtered out if at least so many are missing, and hardly any is there.
_MIN_MISSING_ROWS, _MAX_SHARE_PRESENT = 3, 0.05
# Deleting the least sure rows is a likely edit, so it takes more of them to raise a doubt.
_MIN_MISSING_LOW_SCORES, _MIN_MISSING_IN_EXCERPT = 8, 20
_UNFILTERED_HINT = "If you deleted those rows as wrong, give --unfiltered."


def with_inferred_filters(
    maker: RowMaker, sentences: Sequence[SentenceRows], report: Report
) -> RowMaker:
    """Adds the filters that the table shows. Raises `CorpusError` where that would be a guess."""
    frames = [(f, f.index in s.rows) for s in sentences for f in s.predicted.frames]
    is_judged = any(rows.predicted.factuality_judged for rows in sentences)
    for flag, option in _FILTERS.items():
        if "factual_only" in option and not is_judged:
            continue
        narrower = replace(maker, **option)
        dropped = [has_rows for f, has_rows in frames if maker.keeps(f) and not narrower.keeps(f)]
        has_noun_roles = "verbs_only" in option and any(rows.has_noun_roles for rows in sentences)
        if _looks_filtered_out(dropped, 1 if has_noun_roles else _MIN_MISSING_ROWS):
            maker = narrower
            report.filters.append(flag)
    _check_missing_arguments(maker, sentences)
    return maker


def _check_missing_arguments(maker: RowMaker, sentences: Sequence[SentenceRows]) -> None:
    expected: list[tuple[float, bool]] = []  # each argument's score, and whether a row has it
    scores = []
    for sentence in sentences:
        scores += [as_score(row["score"]) for rows in sentence.rows.values() for row in rows]
        for frame in filter(maker.keeps, sentence.predicted.frames):
            rows = sentence.rows.get(frame.index, ())
            cells = {row[column] for row in rows for column in ("role", "text")}
            expected += [
                (argument.score, not cells.isdisjoint([argument.role, argument.clean_text]))
                for argument in frame.whole_arguments
                if argument.score >= maker.min_score
            ]
    lowest = min((score for score in scores if score is not None), default=0)
    missing = sum(not has_row for _, has_row in expected)
    unsure = [has_row for score, has_row in expected if score < lowest]
    sure = [has_row for score, has_row in expected if score >= lowest]
    if missing >= _MIN_MISSING_IN_EXCERPT and sure.count(False) > len(sure) / 3:
        raise CorpusError(
            f"The table lacks {missing:,} of the {len(expected):,} arguments that the model finds "
            "in its sentences, and a missing row teaches that there is no such argument. Keep all "
            f"the rows of each sentence that you correct. {_UNFILTERED_HINT}"
        )
    if not maker.min_score and _looks_filtered_out(unsure, _MIN_MISSING_LOW_SCORES):
        raise CorpusError(
            f"The table lacks the {unsure.count(False):,} arguments that score under {lowest:.2f}. "
            f"If it was made with --min-score, give the same option here. {_UNFILTERED_HINT}"
        )


def _looks_filtered_out(has_rows: Sequence[bool], least: int) -> bool:
    return len(has_rows) >= least and sum(has_rows) <= _MAX_SHARE_PRESENT * len(has_rows)
