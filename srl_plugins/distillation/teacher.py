"""A trained model as the source of a student's training sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Optional

from allennlp.common.checks import ConfigurationError, check_for_gpu
from allennlp.models import load_archive

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.corpus.sentence import spans_overlap
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.models.srl import SrlModel

_SURE_MODIFIER = 0.8


class Teacher:
    """Gives sentences frames with beliefs and, if the model has them, tags and trees."""

    def __init__(
        self, archive: str, cuda_device: int = -1, precision: Optional[str] = None
    ) -> None:
        check_for_gpu(cuda_device)
        loaded = load_archive(archive, cuda_device=cuda_device)
        model, reader = loaded.model.eval(), loaded.validation_dataset_reader
        if not (isinstance(model, SrlModel) and model.labels_spans):
            raise ConfigurationError(f"A teacher is a span model of srl_plugins; {archive} is not.")
        if model.predicate_finder is None:
            raise ConfigurationError(f"A teacher needs a predicate_finder; {archive} has a beam.")
        assert isinstance(reader, SentenceReader)
        self.model, self._reader, self._precision = model, reader, precision

    def label(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        """The frames that a partial sentence has are kept, and the teacher adds the others."""
        results = predict_sentences(
            self.model, self._reader, sentences, self._precision, teaches=True
        )
        for sentence, result in zip(sentences, results, strict=True):
            if result is not None:
                known = {frame.predicate: frame for frame in sentence.labelled_frames}
                frames = (
                    with_omitted_modifiers(known[own.predicate], own)
                    if own.predicate in known
                    else own
                    for own in result.frames or ()
                )
                yield replace(result, frames=tuple(frames))


def with_omitted_modifiers(example: Frame, predicted: Frame) -> Frame:
    """Many examples show numbered roles alone, and would teach a model to overlook the rest."""
    omitted = [
        replace(argument, score=1.0)
        for argument in predicted.arguments
        if argument.role.startswith(("ARGM", "R-"))
        and argument.score >= _SURE_MODIFIER
        and not any(spans_overlap(argument, piece) for piece in example.pieces)
    ]
    arguments = tuple(sorted([*example.arguments, *omitted]))
    return replace(example, arguments=arguments, factual_score=predicted.factual_score)
