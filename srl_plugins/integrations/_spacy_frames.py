"""Keeping frames on a spaCy `Doc`, so that they survive what spaCy does to it.

They live in `doc.spans["srl"]`: a `V` span, and then its arguments. Each span's other facts are
JSON in its `kb_id`, which `DocBin`, `Doc.from_docs` and `Doc.to_json` keep, unlike a group's
attributes. They are read by character offsets, which stay true when tokens are merged or split.
"""

import json
import struct
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import srsly
from spacy.errors import Errors
from spacy.tokens import Doc, Span, SpanGroup, Token

from srl_plugins.results import Result

SPANS_KEY = "srl"

_FRAME_FACTS = [
    "roleset",
    "pos",
    "lemma",
    "meaning",
    "negated",
    "voice",
    "auxiliary",
    "roleset_known",
]
_SCORES = "score", "roleset_score"
# spaCy never forgets a string, so few distinct ones are made.
_DIGITS = 2
# How `SpanGroup.to_bytes` stores a span: id, kb_id, label, two word and two character offsets.
_STORED_SPAN = struct.Struct(">QQQllll")


@dataclass(frozen=True)
class DocFrame:
    """An argument's role is its span's `label_`.

    `scores`, `role_meanings` and `heads` have an entry for each argument. The other attributes are
    as in `LabelledFrame`.
    """

    predicate: Token
    roleset: str | None
    pos: str | None
    score: float
    arguments: tuple[Span, ...]
    scores: tuple[float, ...]
    role_meanings: tuple[str | None, ...] = ()
    heads: tuple[Token | None, ...] = ()
    lemma: str | None = None
    meaning: str | None = None
    negated: bool | None = None
    voice: str | None = None
    auxiliary: bool | None = None
    roleset_score: float | None = None
    roleset_known: bool | None = None

    @property
    def sentence(self) -> Span:
        return self.predicate.sent


class _Piece(NamedTuple):
    start: int
    end: int
    role: str
    facts: dict[str, Any]


class _Stored(NamedTuple):
    """A text's frames in the order of their predicates, without a reference to any `Doc`."""

    text: str
    frames: list[list[_Piece]]
    sentence_starts: dict[str, int]


@dataclass(frozen=True)
class _Carrier:
    """`Span.as_doc` copies no spans, but it hands on the function that finds noun chunks.

    So that function is wrapped, and carries the frames. A user hook would make `to_bytes` warn.
    """

    chunks: Any
    stored: _Stored

    def __call__(self, part: Doc | Span) -> Any:
        if self.chunks is None:
            raise NotImplementedError(Errors.E894.format(lang=part.vocab.lang))
        return self.chunks(part)


_read: WeakKeyDictionary[Doc, tuple[tuple[int, ...], _Stored]] = WeakKeyDictionary()


def set_frames(doc: Doc, sentences: Iterable[tuple[list[Token], Result]]) -> None:
    """From the result for each list of tokens."""
    spans, exact, errors = [], [], []
    for tokens, result in sentences:
        if result.error:
            errors.append({"start": tokens[0].i, "end": tokens[-1].i + 1, "error": result.error})
        for frame in result.frames:
            place = tokens[frame.index].i
            spans.append(Span(doc, place, place + 1, "V", kb_id=_as_id(vars(frame), _FRAME_FACTS)))
            for argument in frame.arguments:
                first, last = tokens[argument.start], tokens[argument.end - 1]
                head = argument.head_index
                at = None if head is None else tokens[head].idx - first.idx
                facts = _as_id(vars(argument) | {"at": at}, ["role_meaning", "at"])
                spans.append(Span(doc, first.i, last.i + 1, argument.role, kb_id=facts))
            scores = [argument.score for argument in frame.arguments]
            exact.append([frame.roleset, frame.pos, frame.score, scores])
    attributes = {"frames": exact, "errors": errors}
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, spans=spans, attrs=attributes)
    _read.pop(doc, None)
    _stored(doc)


def _as_id(record: dict[str, Any], keys: list[str]) -> str:
    record = {key: value for key, value in record.items() if value is not None}
    facts = {key: record[key] for key in keys if key in record}
    return json.dumps(
        facts | {key: round(record[key], _DIGITS) for key in _SCORES if key in record}
    )


def frames_of(part: Doc | Span) -> list[DocFrame]:
    """Those whose predicate lies in the document or span."""
    doc = part if isinstance(part, Doc) else part.doc
    frames = _stored(doc).frames
    if isinstance(part, Span):
        ends = part.start_char, part.end_char
        frames = frames[slice(*(bisect_left(frames, at, key=lambda f: f[0].start) for at in ends))]
    return [_doc_frame(doc, *pieces) for pieces in frames]


def _doc_frame(doc: Doc, verb: _Piece, *arguments: _Piece) -> DocFrame:
    def span(start: int, end: int, role: str = "") -> Any:
        return doc.char_span(start, end, role, alignment_mode="expand")

    heads = (own.start + own.facts["at"] if "at" in own.facts else None for own in arguments)
    return DocFrame(
        predicate=span(verb.start, verb.end)[0],
        arguments=tuple(span(*own[:3]) for own in arguments),
        scores=tuple(own.facts.get("score", 1.0) for own in arguments),
        role_meanings=tuple(own.facts.get("role_meaning") for own in arguments),
        heads=tuple(None if at is None else span(at, at + 1)[0] for at in heads),
        score=verb.facts.get("score", 1.0),
        **{key: verb.facts.get(key) for key in (*_FRAME_FACTS, "roleset_score")},
    )


def _stored(doc: Doc) -> _Stored:
    def version() -> tuple[int, ...]:
        group = doc.spans.get(SPANS_KEY)
        return id(group), len(group or ()), len(doc)

    if doc in _read and _read[doc][0] == version():
        return _read[doc][1]
    group, chunks = doc.spans.get(SPANS_KEY), doc.noun_chunks_iterator
    whole = getattr(chunks, "stored", None)
    frames = _cut_from(whole, doc.text) if group is None else _frames_in(group, doc)
    was_retokenized = doc in _read and _read[doc][0][-1] != len(doc)
    if frames and (group is None or was_retokenized):
        _set_group(doc, frames, group.attrs if group else {})
    sentences = doc.sents if frames and doc.has_annotation("SENT_START") else ()
    stored = _Stored(doc.text, frames, {own.text.rstrip(): own.start_char for own in sentences})
    if frames:
        doc.noun_chunks_iterator = _Carrier(getattr(chunks, "chunks", chunks), stored)
    _read[doc] = version(), stored
    return stored


def _set_group(doc: Doc, frames: list[list[_Piece]], attributes: dict[str, Any]) -> None:
    spans = [
        doc.char_span(start, end, role, _as_id(facts, list(facts)), alignment_mode="expand")
        for pieces in frames
        for start, end, role, facts in pieces
    ]
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, spans=spans, attrs=attributes)


def _frames_in(group: SpanGroup, doc: Doc) -> list[list[_Piece]]:
    """Reading the group's spans would fail once their word offsets are out of date."""
    strings, frames = doc.vocab.strings, list[list[_Piece]]()
    for packed in srsly.msgpack_loads(group.to_bytes())["spans"]:
        _, facts, role, _, _, start, end = _STORED_SPAN.unpack(packed)
        piece = _Piece(start, end, strings[role], json.loads(strings[facts] or "{}"))
        if piece.role == "V":
            frames.append([piece])
        elif frames:
            frames[-1].append(piece)
    exact = group.attrs.get("frames", ())
    if [1 + len(scores) for *_, scores in exact] == list(map(len, frames)):
        for (verb, *arguments), (roleset, pos, score, scores) in zip(frames, exact, strict=True):
            verb.facts.update(roleset=roleset, pos=pos, score=score)
            for argument, own in zip(arguments, scores, strict=True):
                argument.facts["score"] = own
    return frames


def _cut_from(whole: _Stored | None, text: str) -> list[list[_Piece]]:
    """The frames of a part of a text, without the arguments that reach beyond it."""
    if whole is None:
        return []
    text = text.rstrip()
    start = whole.sentence_starts[text] if text in whole.sentence_starts else whole.text.find(text)
    end, frames = start + len(text), whole.frames if start >= 0 else []
    within = frames[
        slice(*(bisect_left(frames, at, key=lambda f: f[0].start) for at in (start, end)))
    ]
    moved = [
        [
            p._replace(start=p.start - start, end=p.end - start)
            for p in own
            if start <= p.start and p.end <= end
        ]
        for own in within
    ]
    return [own for own in moved if own and own[0].role == "V"]
