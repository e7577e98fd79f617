"""Keeping frames in a spaCy `Doc`'s span groups, which every way of saving a `Doc` keeps.

`doc.spans["srl"]` has a `V` span and then its arguments for each frame. A span's other facts are
JSON in its `kb_id`, since `Doc.from_docs` and `Doc.to_json` drop a group's attributes. spaCy never
forgets a string, so scores have two digits there. `doc.spans["srl_details"]` has the exact ones, a
span each, and the notices of sentences. All is read by character offsets, which stay true when
tokens are merged or split.
"""

import json
import struct
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

SPANS_KEY = "srl"
DETAILS_KEY = "srl_details"
SCORES = "score", "roleset_score", "factual_score"

# Each kind of notice, and the list in the group's `attrs` that repeats it.
_NOTICES = {"error": "errors", "foreign": "foreign"}
_DIGITS = 2
# How `SpanGroup.to_bytes` stores a span: id, kb_id, label, two word and two character offsets.
_PACKED_SPAN = struct.Struct(">QQQllll")


class Piece(NamedTuple):
    """Labelled characters. Of the `facts`, `at` is the distance from `start` to the head word.

    A predicate's `parent_at` is the distance from its head word to its parent's.
    """

    start: int
    end: int
    label: str
    facts: dict[str, Any]


class Annotation(NamedTuple):
    """The frames in the order of their predicates, and notices labelled `error` or `foreign`."""

    frames: list[list[Piece]]
    notices: list[Piece]


class _FollowingGroup(SpanGroup):
    """A span group that follows its document's tokens. spaCy's own goes stale when they merge."""

    token_starts = b""
    token_count = 0
    # What was written, until the user changes the number of spans.
    written: tuple[int, Annotation] | None = None

    def follow(self) -> None:
        doc = self.doc
        is_stored = any(doc.spans.get(key) is self for key in (SPANS_KEY, DETAILS_KEY))
        if is_stored and self.token_starts != _token_starts(doc) and (found := read(doc)):
            write(doc, found)

    def __iter__(self) -> Iterator[Span]:
        self.follow()
        return (SpanGroup.__getitem__(self, index) for index in range(len(self)))

    def __getitem__(self, index: int) -> Span:
        if self.token_count != len(self.doc):  # the full check would take long for each item
            self.follow()
        return super().__getitem__(index)

    def to_bytes(self) -> bytes:
        self.follow()
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        plain = super().copy(doc)
        return _FollowingGroup(plain.doc).filled_from(plain, _token_starts(plain.doc))

    def filled_from(self, plain: SpanGroup, token_starts: bytes) -> "_FollowingGroup":
        self.from_bytes(plain.to_bytes())
        self.token_starts, self.token_count = token_starts, len(self.doc)
        return self


def _token_starts(doc: Doc) -> bytes:
    return doc.to_array("IDX").tobytes()


def write(doc: Doc, annotation: Annotation) -> None:
    """A piece grows to the whole tokens that it touches."""
    spans, details = [], []

    def labelled(span: Span, label: str, value: Any) -> Span:
        return Span(doc, span.start, span.end, label, kb_id=json.dumps(value))

    for piece in (piece for frame in annotation.frames for piece in frame):
        span, facts = span_of(doc, piece), piece.facts | {"score": piece.facts.get("score", 1.0)}
        if "at" in facts:
            facts["at"] += piece.start - span.start_char
        scores = {key: facts[key] for key in SCORES if key in facts}
        facts |= {key: round(score, _DIGITS) for key, score in scores.items()}
        spans.append(labelled(span, piece.label, facts))
        details += [labelled(span, *score) for score in scores.items()]
    attributes = dict(doc.spans[SPANS_KEY].attrs) if SPANS_KEY in doc.spans else {}
    attributes.pop("frames", None)
    attributes |= {key: [] for key in _NOTICES.values()}
    for notice in annotation.notices:
        span = span_of(doc, notice)
        details.append(labelled(span, notice.label, notice.facts))
        entry = {"start": span.start, "end": span.end} | notice.facts
        attributes[_NOTICES[notice.label]].append(entry)

    starts = _token_starts(doc)
    for key, members, attrs in (SPANS_KEY, spans, attributes), (DETAILS_KEY, details, {}):
        if not isinstance(doc.spans.get(key), _FollowingGroup):
            doc.spans[key] = _FollowingGroup(doc)
        doc.spans[key].filled_from(SpanGroup(doc, name=key, spans=members, attrs=attrs), starts)
    doc.spans[SPANS_KEY].written = len(spans), annotation


def span_of(doc: Doc, piece: Piece) -> Any:
    return doc.char_span(piece.start, piece.end, piece.label, alignment_mode="expand")


def read(doc: Doc) -> Annotation | None:
    """None if the document has not been labelled."""
    if (group := doc.spans.get(SPANS_KEY)) is None:
        return None
    if (written := getattr(group, "written", None)) and written[0] == len(group):
        return written[1]
    notices = []
    scores: dict[tuple[int, int], deque[dict[str, float]]] = defaultdict(deque)
    for start, end, label, value in _unpacked(doc, DETAILS_KEY):
        if label in _NOTICES:
            notices.append(Piece(start, end, label, value))
        elif label == "score":  # the first of a piece's scores
            scores[start, end].append({label: value})
        else:
            scores[start, end][-1][label] = value
    frames: list[list[Piece]] = []
    for start, end, role, facts in _unpacked(doc, SPANS_KEY):
        if exact := scores.get((start, end)):
            facts |= exact.popleft()
        if role == "V":
            frames.append([])
        if frames:
            frames[-1].append(Piece(start, end, role, facts))
    if DETAILS_KEY not in doc.spans:
        return _with_attributes(doc, frames, group.attrs)
    return Annotation(frames, notices)


def _unpacked(doc: Doc, key: str) -> Iterator[tuple[int, int, str, Any]]:
    """Reading the group's spans would fail once their word offsets are out of date."""
    if key not in doc.spans:
        return
    strings = doc.vocab.strings
    for packed in srsly.msgpack_loads(SpanGroup.to_bytes(doc.spans[key]))["spans"]:
        _, value, label, _, _, start, end = _PACKED_SPAN.unpack(packed)
        yield start, end, strings[label], json.loads(strings[value] or "{}")


def _with_attributes(doc: Doc, frames: list[list[Piece]], attributes: dict[str, Any]) -> Annotation:
    """The first release kept exact scores, and errors, in the group's attributes alone."""
    exact = attributes.get("frames", ())
    if [1 + len(scores) for *_, scores in exact] == list(map(len, frames)):
        for (verb, *arguments), (roleset, pos, score, scores) in zip(frames, exact, strict=True):
            verb.facts.update(roleset=roleset, pos=pos, score=score)
            for argument, argument_score in zip(arguments, scores, strict=True):
                argument.facts["score"] = argument_score
    errors = (
        Piece(span.start_char, span.end_char, "error", {"error": entry["error"]})
        for entry in attributes.get("errors", ())
        if (span := doc[entry["start"] : entry["end"]])
    )
    return Annotation(frames, list(errors))


def follow_tokens(doc: Doc, annotation: Annotation) -> None:
    """A loaded or joined document has spaCy's plain groups, which this replaces."""
    if not getattr(doc.spans.get(SPANS_KEY), "written", None):
        write(doc, annotation)
