"""The spaCy component `srl`.

spaCy imports this file for every pipeline, through an entry point, so it imports torch only when
a model is needed. The underscore keeps AllenNLP from importing it, and spaCy with it.
"""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional

from more_itertools import chunked
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

import srl_plugins
from srl_plugins.text.segmentation import split_sentences

if TYPE_CHECKING:
    from srl_plugins.predictors.frames import FramesPredictor

SPANS_KEY = "srl"
_ARCHIVE = "model.tar.gz"


@dataclass(frozen=True)
class DocFrame:
    """An argument's role is its span's `label_`, and `scores` has one for each argument."""

    predicate: Token
    roleset: str | None
    pos: str | None
    score: float
    arguments: tuple[Span, ...]
    scores: tuple[float, ...]


class SrlPipe:
    """Keeps frames in `doc.spans["srl"]`, which `DocBin` stores: a `V` span, then its arguments."""

    def __init__(self, archive: str, cuda_device: int | None, options: dict[str, Any]) -> None:
        self._archive, self._cuda_device, self._options = archive, cuda_device, options

    @cached_property
    def _predictor(self) -> "FramesPredictor":
        """Loaded on first use, since `from_disk` may yet name another archive."""
        return srl_plugins.load(self._archive, self._cuda_device, **self._options).predictor

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 512) -> Iterator[Doc]:
        for some in chunked(docs, batch_size):
            sentences = [list(_sentences(doc)) for doc in some]
            inputs = (
                {"tokens": [self._predictor.conventions.spell(text, *_bounds(t)) for t in tokens]}
                for text, own in zip((doc.text for doc in some), sentences, strict=True)
                for tokens in own
            )
            records = iter(self._predictor.predict_batch_json(inputs))
            for doc, own in zip(some, sentences, strict=True):
                _annotate(doc, [(tokens, next(records)) for tokens in own])
                yield doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Copies the archive, so that the saved pipeline stands alone."""
        from allennlp.common.file_utils import cached_path

        source, copy = Path(cached_path(self._archive)), Path(path, _ARCHIVE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not (copy.exists() and copy.samefile(source)):
            shutil.copyfile(source, copy)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "SrlPipe":
        self._archive = str(Path(path, _ARCHIVE).resolve())
        vars(self).pop("_predictor", None)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_predictor"}


@Language.factory(
    "srl",
    default_config={"archive": "srl://en", "cuda_device": None, "options": {}},
    assigns=["doc.spans", "doc._.srl_frames"],
)
def make_srl(
    nlp: Language, name: str, archive: str, cuda_device: Optional[int], options: dict[str, Any]
) -> SrlPipe:
    return SrlPipe(archive, cuda_device, options)


def _bounds(token: Token) -> tuple[int, int]:
    return token.idx, token.idx + len(token)


def _sentences(doc: Doc) -> Iterator[list[Token]]:
    """The pipeline's own, or ours if it has set none; without tokens of white space."""
    if doc.has_annotation("SENT_START"):
        return ([token for token in sentence if not token.is_space] for sentence in doc.sents)
    tokens = {_bounds(token): token for token in doc if not token.is_space}
    return ([tokens[span] for span in spans] for spans in split_sentences(doc.text, list(tokens)))


def _annotate(doc: Doc, sentences: list[tuple[list[Token], dict[str, Any]]]) -> None:
    spans, frames, errors = [], [], []
    for tokens, record in sentences:
        if "error" in record:
            errors.append({"start": tokens[0].i, "end": tokens[-1].i + 1, "error": record["error"]})
        for verb in record["verbs"]:
            predicate = {"role": "V", "start": verb["index"], "end": verb["index"] + 1}
            for piece in predicate, *verb["arguments"]:
                start, end = tokens[piece["start"]].i, tokens[piece["end"] - 1].i + 1
                spans.append(Span(doc, start, end, label=piece["role"]))
            scores = [argument["score"] for argument in verb["arguments"]]
            frames.append([verb.get("roleset"), verb.get("pos"), verb["score"], scores])
    attributes = {"frames": frames, "errors": errors}
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, spans=spans, attrs=attributes)


def _doc_frames(doc: Doc) -> list[DocFrame]:
    if SPANS_KEY not in doc.spans:
        return []
    group, frames = doc.spans[SPANS_KEY], []
    spans = iter(list(group))
    for roleset, pos, score, scores in group.attrs.get("frames", ()):
        predicate, arguments = next(spans)[0], tuple(next(spans) for _ in scores)
        frames.append(DocFrame(predicate, roleset, pos, score, arguments, tuple(scores)))
    return frames


def _span_frames(span: Span) -> list[DocFrame]:
    return [frame for frame in _doc_frames(span.doc) if span.start <= frame.predicate.i < span.end]


Doc.set_extension("srl_frames", getter=_doc_frames, force=True)
Span.set_extension("srl_frames", getter=_span_frames, force=True)
