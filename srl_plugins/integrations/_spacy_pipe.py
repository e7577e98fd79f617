"""The spaCy component `srl`.

spaCy imports this file for every pipeline, through an entry point, so it imports torch only when
a model is needed. The underscore keeps AllenNLP from importing it, and spaCy with it.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional

from more_itertools import constrained_batches
from spacy.language import Language
from spacy.tokens import Doc, Span

import srl_plugins
from srl_plugins.corpus.files import replacing
from srl_plugins.integrations._spacy_frames import DocFrame, frames_of, set_frames
from srl_plugins.integrations._spacy_store import SPANS_KEY
from srl_plugins.integrations._spacy_words import passage_of, sentences_of

if TYPE_CHECKING:
    from srl_plugins.predictors.pipeline import Pipeline

__all__ = ["SPANS_KEY", "DocFrame", "SrlPipe", "make_srl"]

_ARCHIVE = "model.tar.gz"
_BATCH_TOKENS = 40_000  # long docs come in smaller batches, to bound the memory
_FORKED = (
    "A forked process cannot use its parent's GPU. Leave n_process at 1, give the component "
    "cuda_device=-1, or first call multiprocessing.set_start_method('spawn')."
)


class SrlPipe:
    """Puts frames on a `Doc`'s own tokens, and sets its sentences if nothing else has."""

    def __init__(self, archive: str, cuda_device: int | None, options: dict[str, Any]) -> None:
        # The working directory may change before the pipeline is saved.
        self._archive = str(Path(archive).resolve()) if Path(archive).exists() else archive
        self._cuda_device, self._options = cuda_device, options
        self._loaded: Pipeline | None = None
        self._gpu_process: int | None = None  # the id of the process whose GPU holds the model
        self._parents_model: Pipeline | None = None

    def load(self) -> "SrlPipe":
        """Loads the model now, so that a mistake shows at once and forked workers share it."""
        self._pipeline()
        return self

    def _pipeline(self) -> "Pipeline":
        """A forked worker cannot reach a model on a GPU, so it loads one for the CPU."""
        if self._gpu_process not in (None, os.getpid()):
            if self._cuda_device is not None:
                raise RuntimeError(_FORKED)
            self._parents_model = self._loaded  # freeing it would call CUDA
            self._loaded, self._gpu_process, self._cuda_device = None, None, -1
        if self._loaded is None:
            labeller = srl_plugins.load(self._archive, self._cuda_device, **self._options)
            self._loaded = labeller.pipeline
            self._gpu_process = os.getpid() if _is_on_gpu(labeller.pipeline) else None
        return self._loaded

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker loads its own model onto the GPU."""
        unloaded = {"_loaded": None, "_gpu_process": None} if self._gpu_process else {}
        return vars(self) | unloaded | {"_parents_model": None}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 512) -> Iterator[Doc]:
        for batch in constrained_batches(docs, _BATCH_TOKENS, batch_size, strict=False):
            pipeline = self._pipeline()
            split = [sentences_of(doc, pipeline) for doc in batch]
            texts = [
                ({"text": text}, [passage_of(text, words, pipeline) for words in sentences])
                for text, sentences in zip((doc.text for doc in batch), split, strict=True)
            ]
            for doc, sentences, result in zip(batch, split, pipeline.run_split(texts), strict=True):
                spans = ([word.span for word in words] for words in sentences)
                set_frames(doc, zip(spans, result.sentences, strict=True))
                yield doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Copies the archive, or packs a run's folder, so that the saved pipeline stands alone."""
        from allennlp.common.file_utils import cached_path
        from allennlp.models.archival import archive_model, get_weights_path

        source, copy = Path(cached_path(self._archive)), Path(path, _ARCHIVE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            archive_model(source, str(Path(get_weights_path(source)).absolute()), copy)
        elif not (copy.exists() and copy.samefile(source)):
            with replacing(copy) as staged:
                shutil.copyfile(source, staged)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "SrlPipe":
        self._archive, self._loaded = str(Path(path, _ARCHIVE).resolve()), None
        return self.load()


def _is_on_gpu(pipeline: "Pipeline") -> bool:
    return not next(pipeline.model.parameters()).is_cpu


@Language.factory(
    "srl",
    default_config={"archive": None, "cuda_device": None, "options": {}},
    assigns=["doc.spans", "doc._.srl_frames"],
)
def make_srl(
    nlp: Language,
    name: str,
    archive: Optional[str],
    cuda_device: Optional[int],
    options: dict[str, Any],
) -> SrlPipe:
    """Without an `archive`, the ready model for the pipeline's language, or else for English."""
    if archive is None:
        from srl_plugins.archive.ready_models import DEFAULT_MODEL, MODEL_FOR_LANGUAGE

        archive = MODEL_FOR_LANGUAGE.get(nlp.lang or "", DEFAULT_MODEL)
    pipe = SrlPipe(archive, cuda_device, options)
    # A saved pipeline's config names an archive that may be gone; `from_disk` brings its copy.
    is_being_loaded = name in nlp._meta.get("components", ())
    return pipe if is_being_loaded else pipe.load()


Doc.set_extension("srl_frames", getter=frames_of, force=True)
Span.set_extension("srl_frames", getter=frames_of, force=True)
