"""Checking the corrected output of `allennlp predict` against the model that wrote it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.corpus.files import read_text
from srl_plugins.corpus.roles import CORE_ROLES, long_role
from srl_plugins.corpus.sentence import spans_overlap, verb_pieces
from srl_plugins.corrections.cells import as_text
from srl_plugins.corrections.derived import DERIVED_COLUMNS, cell_agrees, not_learnt_message
from srl_plugins.corrections.labels import Labels
from srl_plugins.corrections.report import EditError, Note, Place, Report
from srl_plugins.lexicon.role_names import base_role, modifier_name
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.results import LabelledFrame

Record = dict[str, Any]

_QUOTATION_MARKS = frozenset("\"'“”‘’«»„") | {"``", "''"}
_LIKE_PROPBANK = re.compile(r"(?i)ARG|AGR")
_ANCORA = re.compile(r"arg\w-")


def sentence_records(sentences: Sequence[Sentence], encoding: str | None) -> list[Record]:
    """The JSON that each sentence was read from."""
    lines = cache(lambda path: read_text(path, encoding or "utf-8").split("\n"))
    parsed = cache(lambda path, line: json.loads(lines(path)[line - 1].strip(" \t\r\x1a")))
    sources = (sentence.source for sentence in sentences if sentence.source)
    records = ((parsed(source.path, source.line), source.part) for source in sources)
    return [record.get("sentences", [record])[part] for record, part in records]


def has_frame_files(records: Sequence[Record]) -> bool:
    """Whether the model that wrote them could tell which rolesets exist."""
    return any("roleset_known" in verb for record in records for verb in record["verbs"])


def check_propbank_roles(
    sentences: Sequence[Sentence], records: Sequence[Record], report: Report
) -> None:
    """Without the model, only a misspelt role of PropBank's can be told."""
    for sentence, record in zip(sentences, records, strict=True):
        written = " ".join(str(verb.get("description")) for verb in record["verbs"])
        for role in {a.role for frame in sentence.labelled_frames for a in frame.arguments}:
            base = base_role(role)
            is_known = base in CORE_ROLES or modifier_name(base) or _ANCORA.match(base)
            if _LIKE_PROPBANK.match(base) and not is_known and f"[{role}: " not in written:
                cause = f"There is no role {role!r}. If it is your own, give --new-labels."
                report.refusals.append(Note(_place(sentence), cause))
    report.check()


def checked_sentences(
    sentences: Sequence[Sentence],
    records: Sequence[Record],
    pipeline: Pipeline,
    labels: Labels,
    report: Report,
) -> list[tuple[Sentence, bool]]:
    """Each sentence, and whether it differs from the model's. Raises `CorpusError` on a refusal."""
    inputs = ({"tokens": sentence.words} for sentence in sentences)
    batches = input_batches(inputs, pipeline.batch_size)
    results = (result for batch in batches for result in pipeline.run(batch, warn=False))
    with_quotations = {_place(s) for s in sentences if not _QUOTATION_MARKS.isdisjoint(s.words)}
    checked = []
    for sentence, record, result in zip(sentences, records, results, strict=True):
        place, frames = _place(sentence), []
        predicted = {frame.index: frame for frame in result.frames}
        verbs = {verb.get("index"): verb for verb in record["verbs"]}
        for frame in sentence.labelled_frames:
            before, verb = predicted.get(frame.predicate), verbs.get(frame.predicate, {})
            with report.refusing(place):
                frames.append(_with_labels_checked(frame, sentence.words, before, labels))
                if before and _is_unedited(frame, before):
                    notes = _unused_edits(verb, before, place in with_quotations)
                    report.unused += (Note(place, text) for text in notes)
        sentence = _with_factuality(replace(sentence, frames=tuple(frames)), verbs)
        is_same = len(frames) == len(predicted) and all(
            _is_unedited(frame, predicted.get(frame.predicate)) for frame in frames
        )
        checked.append((sentence, sentence.rated or not is_same))
    report.check()
    return checked


def _place(sentence: Sentence) -> Place:
    assert sentence.source is not None
    return Place(sentence.source.path, sentence.source.line, "line")


def _spans(frame: Frame | LabelledFrame) -> set[tuple[int, int, str]]:
    return {(argument.start, argument.end, argument.role) for argument in frame.arguments}


def _is_unedited(frame: Frame, before: LabelledFrame | None) -> bool:
    return before is not None and (frame.roleset, _spans(frame)) == (before.roleset, _spans(before))


def _with_labels_checked(
    frame: Frame, words: Sequence[str], before: LabelledFrame | None, labels: Labels
) -> Frame:
    try:
        is_same_roleset = before is not None and frame.roleset == before.roleset
        if frame.roleset and not is_same_roleset:
            chosen = labels.roleset(frame.roleset, words, frame.predicate)
            assert chosen is not None
            particles = chosen.companions if "_" in chosen.roleset else ()
            pieces = verb_pieces(frame.predicate, particles)
            frame = replace(frame, roleset=chosen.roleset, verb_pieces=pieces)
        unedited = _spans(before) if before and is_same_roleset else set()
        arguments = [replace(a, role=labels.role(a.role)) for a in frame.arguments]
        frame = replace(frame, arguments=tuple(arguments))
        for argument in arguments:
            if (argument.start, argument.end, argument.role) in unedited:
                continue
            labels.check_role_of(frame.roleset, argument.role)
            for other in frame.pieces:
                if other is not argument and spans_overlap(argument, other):
                    raise EditError(f"Its {argument.role} and its {other.role} overlap.")
    except EditError as error:
        raise EditError(f"The frame of {words[frame.predicate]!r}: {error}") from None
    return frame


def _unused_edits(verb: Record, before: LabelledFrame, has_quotation: bool) -> Iterator[str]:
    """In a text with quotations, a speaker may come from another sentence."""
    by_span = {(argument.start, argument.end): argument for argument in before.arguments}
    pairs: list[tuple[Record, Any]] = [(verb, before)]
    pairs += [(a, by_span.get((a.get("start"), a.get("end")))) for a in verb.get("arguments") or ()]
    for record, original in pairs:
        if original is not None and long_role(record.get("role", "")) == getattr(
            original, "role", ""
        ):
            for key in filter(record.__contains__, DERIVED_COLUMNS):
                value = getattr(original, key, None)
                is_from_other_sentence = key == "said_by" and value is None and has_quotation
                if not (is_from_other_sentence or cell_agrees(as_text(record[key]), value)):
                    message = not_learnt_message(key, record[key], value)
                    yield f"The frame of {before.verb!r}: {message}"


def _with_factuality(sentence: Sentence, verbs: dict[Any, Record]) -> Sentence:
    """A `factual` that contradicts its `factual_score` is an edit. The other scores stay."""
    frames, is_edited = [], False
    for frame in sentence.labelled_frames:
        verb = verbs.get(frame.predicate, {})
        factual, score = verb.get("factual"), verb.get("factual_score")
        score = score if isinstance(score, int | float) and 0 <= score <= 1 else None
        if isinstance(factual, bool) and (score is None or factual != (score >= 0.5)):
            score, is_edited = float(factual), True
        frames.append(replace(frame, factual_score=score))
    return replace(sentence, frames=tuple(frames), rated=True) if is_edited else sentence
