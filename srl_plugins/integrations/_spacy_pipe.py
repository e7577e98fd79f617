"""The spaCy component `srl`.

spaCy imports this file for every pipeline, through an entry point, so it imports torch only when
a model is needed. The underscore keeps AllenNLP from importing it, and spaCy with it.
"""

import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional

import numpy
from more_itertools import chunked
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

import srl_plugins
from srl_plugins.integrations._spacy_frames import SPANS_KEY, DocFrame, frames_of, set_frames

if TYPE_CHECKING:
    from srl_plugins.predictors.pipeline import Pipeline
    from srl_plugins.text import Segmenter

__all__ = ["SPANS_KEY", "DocFrame", "SrlPipe", "make_srl"]

_ARCHIVE = "model.tar.gz"


class SrlPipe:
    """Labels a `Doc`'s own tokens, and sets its sentences if nothing else has."""

    def __init__(self, archive: str, cuda_device: int | None, options: dict[str, Any]) -> None:
        self._archive, self._cuda_device, self._options = archive, cuda_device, options

    @cached_property
    def _pipeline(self) -> "Pipeline":
        return srl_plugins.load(self._archive, self._cuda_device, **self._options).pipeline

    def load(self) -> "SrlPipe":
        """Loads the model now, so that a mistake shows at once and forked workers share it."""
        self._pipeline  # noqa: B018
        return self

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 512) -> Iterator[Doc]:
        for some in chunked(docs, batch_size):
            sentences = [list(_sentences(doc, self._pipeline.segmenter)) for doc in some]
            inputs = (
                {"tokens": [self._pipeline.conventions.spell(text, *_bounds(t)) for t in tokens]}
                for text, own in zip((doc.text for doc in some), sentences, strict=True)
                for tokens in own
            )
            results = iter(self._pipeline.run(inputs))
            for doc, own in zip(some, sentences, strict=True):
                set_frames(doc, [(tokens, next(results)) for tokens in own])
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
        vars(self).pop("_pipeline", None)
        return self.load()


@Language.factory(
    "srl",
    default_config={"archive": "srl://en", "cuda_device": None, "options": {}},
    assigns=["doc.spans", "doc._.srl_frames"],
)
def make_srl(
    nlp: Language, name: str, archive: str, cuda_device: Optional[int], options: dict[str, Any]
) -> SrlPipe:
    pipe = SrlPipe(archive, cuda_device, options)
    # A saved pipeline's config names an archive that may be gone; `from_disk` brings its copy.
    is_being_loaded = name in nlp._meta.get("components", ())
    return pipe if is_being_loaded else pipe.load()


def _bounds(token: Token) -> tuple[int, int]:
    return token.idx, token.idx + len(token)


def _sentences(doc: Doc, segmenter: "Segmenter") -> Iterator[list[Token]]:
    """The pipeline's own, or ours if it has set none; without tokens of white space."""
    if doc.has_annotation("SENT_START"):
        return ([token for token in sentence if not token.is_space] for sentence in doc.sents)
    tokens = {_bounds(token): token for token in doc if not token.is_space}
    found = [[tokens[span] for span in spans] for spans in segmenter.group(doc.text, list(tokens))]
    starts = {0, *(sentence[0].i for sentence in found[1:])}
    # Setting each token's own flag would check the whole document each time.
    flags = numpy.array([[1 if place in starts else -1] for place in range(len(doc))])
    if len(doc):
        doc.from_array(["SENT_START"], flags.astype(numpy.uint64))
    return iter(found)


Doc.set_extension("srl_frames", getter=frames_of, force=True)
Span.set_extension("srl_frames", getter=frames_of, force=True)
