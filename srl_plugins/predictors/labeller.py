"""What `srl_plugins.load` returns."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any

import torch
from allennlp.common.checks import check_for_gpu
from allennlp.models import load_archive

from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.frames import FramesPredictor
from srl_plugins.predictors.inputs import InputError
from srl_plugins.predictors.results import LabelledSentence, LabelledText


class Labeller:
    """Text in, typed frames out. Threads may share one."""

    def __init__(self, predictor: FramesPredictor) -> None:
        self.predictor = predictor

    @classmethod
    def from_path(
        cls, archive: str | PathLike[str], cuda_device: int | None = None, **options: Any
    ) -> "Labeller":
        if cuda_device is None:
            cuda_device = 0 if torch.cuda.device_count() else -1
        check_for_gpu(cuda_device)
        loaded = load_archive(archive, cuda_device=cuda_device)
        assert loaded.validation_dataset_reader is not None
        return cls(FramesPredictor(loaded.model, loaded.validation_dataset_reader, **options))

    def __call__(self, text: str) -> LabelledText:
        """Any number of sentences. Raises `InputError` for a text beyond the limits."""
        if not isinstance(text, str):
            raise InputError("Give one string. Use pipe for many texts, and tokens for words.")
        return LabelledText.from_json(self.predictor.predict_json({"text": text}))

    def pipe(
        self, texts: Iterable[str], batch_size: int = FramesPredictor.stream_batch_size
    ) -> Iterator[LabelledText]:
        """One result for each text, in order. One that cannot be labelled has an `error`."""
        if isinstance(texts, str) or batch_size < 1:
            raise InputError("pipe takes an iterable of strings, and a batch_size of 1 or more.")
        return (
            LabelledText.from_json(record)
            for some in input_batches(texts, batch_size)
            for record in self.predictor.predict_batch_json({"text": text} for text in some)
        )

    def tokens(
        self, words: Sequence[str], predicates: Sequence[int] | None = None
    ) -> LabelledSentence:
        """One sentence that is split into words already, and optionally its predicates."""
        inputs = {"tokens": words, "predicates": predicates}
        return LabelledSentence.from_json(self.predictor.predict_json(inputs))
