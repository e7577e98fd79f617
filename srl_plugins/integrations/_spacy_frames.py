"""From typed results to the frames of a spaCy `Doc`, and of the copies of its spans."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any

from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

from srl_plugins.integrations import _spacy_store as store
from srl_plugins.integrations._spacy_store import SCORES, Annotation, Piece
from srl_plugins.results import LabelledArgument, LabelledFrame, Result

# The scores of a repeated sentence can differ by this much, if its batches do.
_NOISE = 0.02
_UNLABELLED = (
    "This Doc is unlabelled: the component 'srl' has not run on it, or it is a copy whose frames "
    "could not be carried over. Label it with nlp(doc)."
)


@dataclass(frozen=True)
class DocFrame:
    """An argument's role is its span's `label_`.

    `scores`, `role_meanings`, `heads` and `short_texts` have an entry for each argument. Where
    spaCy splits the predicate's word, as in `co-funded`, `predicate` is its last token and `word`
    is all of it. `parent_index` counts the `Doc`'s tokens. The other attributes are as in
    `LabelledFrame`.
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
    word: Span | None = None
    factual: bool | None = None
    factual_score: float | None = None
    modal: str | None = None
    parent_index: int | None = None
    parent_lemma: str | None = None
    parent_role: str | None = None
    said_by: str | None = None
    short_texts: tuple[str | None, ...] = ()

    @property
    def sentence(self) -> Span:
        return self.predicate.sent


# What is copied from a result as it is. The other shared fields count in the result's own words.
_FRAME_FACTS = sorted(
    ({entry.name for entry in fields(DocFrame)} & {entry.name for entry in fields(LabelledFrame)})
    - {"arguments", "parent_index"}
)


def set_frames(doc: Doc, sentences: Iterable[tuple[Sequence[Span], Result]]) -> None:
    """From the result for each list of words."""
    annotation = Annotation([], [])
    for words, result in sentences:
        extent = words[0].start_char, words[-1].end_char
        if result.error:
            annotation.notices.append(Piece(*extent, "error", {"error": result.error}))
        if result.foreign:
            annotation.notices.append(Piece(*extent, "foreign", {}))
        for frame in result.frames:
            arguments = (_argument_piece(words, argument) for argument in frame.arguments)
            annotation.frames.append([_verb_piece(words, frame), *arguments])
    store.write(doc, annotation)
    _hand_on(doc, annotation)


def _verb_piece(words: Sequence[Span], frame: LabelledFrame) -> Piece:
    word = words[frame.index]
    facts = {key: getattr(frame, key) for key in _FRAME_FACTS}
    facts["at"] = word[-1].idx - word.start_char or None
    if frame.parent_index is not None:
        facts["parent_at"] = words[frame.parent_index][-1].idx - word[-1].idx
    return Piece(word.start_char, word.end_char, "V", _known(facts))


def _argument_piece(words: Sequence[Span], argument: LabelledArgument) -> Piece:
    start, end = words[argument.start].start_char, words[argument.end - 1].end_char
    at = None if argument.head_index is None else words[argument.head_index][-1].idx - start
    facts = {"role_meaning": argument.role_meaning, "at": at, "score": argument.score}
    return Piece(start, end, argument.role, _known(facts | {"short_text": argument.short_text}))


def _known(facts: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in facts.items() if value is not None}


def frames_of(part: Doc | Span) -> list[DocFrame]:
    """Those whose predicate lies in the document or span. Raises ValueError if it is unlabelled."""
    doc = part if isinstance(part, Doc) else part.doc
    if (annotation := _annotation(doc)) is None:
        raise ValueError(_UNLABELLED)
    frames = annotation.frames
    if isinstance(part, Span):
        frames = _within(frames, part.start_char, part.end_char) if len(part) else []
    return [_doc_frame(doc, *pieces) for pieces in frames]


def _annotation(doc: Doc) -> Annotation | None:
    carrier = doc.noun_chunks_iterator
    if store.SPANS_KEY in doc.spans or not isinstance(carrier, _Carrier):
        annotation = store.read(doc)
    else:
        annotation = carrier.annotation_of(doc.text)
    if annotation is not None:
        store.follow_tokens(doc, annotation)
        _hand_on(doc, annotation)
    return annotation


def _within(frames: list[list[Piece]], start: int, end: int) -> list[list[Piece]]:
    first, last = (
        bisect_left(frames, at, key=lambda frame: _head_offset(frame[0])) for at in (start, end)
    )
    return frames[first:last]


def _head_offset(piece: Piece) -> int:
    return piece.start + piece.facts.get("at", 0)


def _doc_frame(doc: Doc, verb: Piece, *arguments: Piece) -> DocFrame:
    def token(start: int) -> Token | None:
        """None beyond the ends of a copied span."""
        span = start >= 0 and doc.char_span(start, start + 1, alignment_mode="expand")
        return span[0] if span and start < doc[-1].idx + len(doc[-1]) else None

    def head(piece: Piece) -> Token:
        start = _head_offset(piece)
        return store.span_of(doc, piece._replace(start=start, end=start + 1))[0]

    distance = verb.facts.get("parent_at")
    parent = None if distance is None else token(_head_offset(verb) + distance)
    facts: dict[str, Any] = dict.fromkeys(_FRAME_FACTS) | {"score": 1.0}
    return DocFrame(
        predicate=head(verb),
        word=store.span_of(doc, verb),
        arguments=tuple(store.span_of(doc, argument) for argument in arguments),
        scores=tuple(argument.facts.get("score", 1.0) for argument in arguments),
        role_meanings=tuple(argument.facts.get("role_meaning") for argument in arguments),
        heads=tuple(head(argument) if "at" in argument.facts else None for argument in arguments),
        short_texts=tuple(argument.facts.get("short_text") for argument in arguments),
        parent_index=None if parent is None else parent.i,
        **{key: verb.facts.get(key, default) for key, default in facts.items()},
    )


def _hand_on(doc: Doc, annotation: Annotation) -> None:
    carrier = doc.noun_chunks_iterator
    if isinstance(carrier, _Carrier) and carrier.annotation is annotation:
        return
    chunks = carrier.chunks if isinstance(carrier, _Carrier) else carrier
    doc.noun_chunks_iterator = _Carrier(chunks, doc.text, annotation)


@dataclass
class _Carrier:
    """`Span.as_doc` copies no spans, but it hands on the function that finds noun chunks.

    So that function is wrapped, and carries the frames. A user hook would make `to_bytes` warn.
    """

    chunks: Any
    text: str
    annotation: Annotation
    _cuts: dict[str, Annotation | None] = field(default_factory=dict)

    def __call__(self, part: Doc | Span) -> Any:
        if self.chunks is None:
            raise NotImplementedError(Errors.E894.format(lang=part.vocab.lang))
        return self.chunks(part)

    def annotation_of(self, part: str) -> Annotation | None:
        """A copy does not know where it was cut, so all the places with its text must agree."""
        if not (part := part.rstrip()):
            return Annotation([], [])
        if part not in self._cuts:
            cuts = (self._cut(start, start + len(part)) for start in self._places(part))
            first = next(cuts, None)
            self._cuts[part] = first if first and all(_agree(first, cut) for cut in cuts) else None
        return self._cuts[part]

    def _places(self, part: str) -> Iterator[int]:
        start = -1
        while (start := self.text.find(part, start + 1)) >= 0:
            yield start

    def _cut(self, start: int, end: int) -> Annotation:
        """Without the arguments that reach beyond the part."""

        def moved(piece: Piece) -> Piece:
            first, last = max(piece.start, start), min(piece.end, end)
            return piece._replace(start=first - start, end=last - start)

        frames = [
            [moved(piece) for piece in frame if start <= piece.start and piece.end <= end]
            for frame in _within(self.annotation.frames, start, end)
            if start <= frame[0].start and frame[0].end <= end
        ]
        notices = (n for n in self.annotation.notices if n.start < end and start < n.end)
        return Annotation(frames, list(map(moved, notices)))


def _agree(first: Annotation, second: Annotation) -> bool:
    ours, theirs = (list(chain(*cut.frames, cut.notices)) for cut in (first, second))
    return len(ours) == len(theirs) and all(map(_are_alike, ours, theirs))


def _are_alike(first: Piece, second: Piece) -> bool:
    if first[:3] != second[:3] or first.facts.keys() != second.facts.keys():
        return False
    return all(
        abs(value - second.facts[key]) <= _NOISE if key in SCORES else value == second.facts[key]
        for key, value in first.facts.items()
    )
