"""Edits of the cells that are worked out from a frame, such as `negated`, and so change nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from srl_plugins.corpus.roles import long_role
from srl_plugins.corpus.word_search import typing_key
from srl_plugins.corrections.cells import as_text, as_truth, may_be_converted
from srl_plugins.corrections.report import Note
from srl_plugins.corrections.sheet import Row
from srl_plugins.predictors.speakers import with_speakers
from srl_plugins.results import LabelledArgument, LabelledSentence
from srl_plugins.tables import RowMaker
from srl_plugins.tables.rows import COLUMNS

_EDITABLE = {"id", "sentence_index", "sentence", "predicate_index", "predicate", "roleset"}
_EDITABLE |= {"role", "text", "char_start", "char_end", "factual"}
# Scores differ from run to run.
DERIVED_COLUMNS = [
    name for name, kind in COLUMNS.items() if name not in _EDITABLE and kind is not float
]
_ARGUMENT_COLUMNS = {field.name for field in fields(LabelledArgument)}
_REMEDIES = {
    "negated": "Add or delete the row of its ARGM-NEG.",
    "modal": "Correct the row of its ARGM-MOD.",
    "meaning": "Correct its roleset.",
    "lemma": "Correct its roleset.",
    "role_meaning": "Correct its role.",
}


def with_document_speakers(
    document: Sequence[LabelledSentence],
) -> list[tuple[LabelledSentence, ...]]:
    """Each sentence of a document, with the speakers that it gets from the others.

    Those depend on the paragraphs, which are unknown, so it comes without breaks and with them.
    """
    versions = (with_speakers(document, [breaks] * len(document)) for breaks in (0, 1))
    return list(zip(*versions, strict=True))


def unused_edits(
    rows: Mapping[int, list[Row]],
    predicted: Sequence[LabelledSentence],
    corrected: LabelledSentence,
    maker: RowMaker,
) -> Iterator[Note]:
    """The cells that agree neither with any version of the model's frames nor with the new ones."""
    maker = RowMaker(verbs_only=maker.verbs_only)
    before = [row for version in predicted for row in maker.rows(version)]
    after = list(maker.rows(corrected))
    for position, edited_rows in rows.items():
        original = [row for row in before if row["predicate_index"] == position]
        known = original + [row for row in after if row["predicate_index"] == position]
        for row in edited_rows if original else ():  # a new predicate's cells are often copied
            same = [other for other in known if _is_same_argument(row, other)]
            is_unedited = any(_is_same_argument(row, other) for other in original)
            for column in DERIVED_COLUMNS:
                if column in _ARGUMENT_COLUMNS and not is_unedited:
                    continue
                values = [
                    other.get(column) for other in (same if column in _ARGUMENT_COLUMNS else known)
                ]
                if row[column] and not any(cell_agrees(row[column], value) for value in values):
                    yield Note(row.place, not_learnt_message(column, row[column], values[0]))


def not_learnt_message(column: str, given: object, predicted: object) -> str:
    remedy = _REMEDIES.get(column, "Only roles, their words, rolesets and factual are learnt.")
    return (
        f"Its {column} is {given!r}, where the model has {as_text(predicted) or 'none'}, but that "
        f"cannot be corrected by itself. {remedy}"
    )


def _is_same_argument(row: Row, other: Mapping[str, Any]) -> bool:
    text = typing_key(other["text"] or "")
    return long_role(row["role"]) == other["role"] and typing_key(row["text"]) == text


def cell_agrees(cell: str, value: Any) -> bool:
    if isinstance(value, bool):
        return as_truth(cell) == value
    text = as_text(value)
    return typing_key(cell) == typing_key(text) or may_be_converted(cell, text)
