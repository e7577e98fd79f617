"""What `srl_plugins.load` returns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from os import PathLike
from typing import Any, cast

import torch
from allennlp.common.checks import check_for_gpu
from allennlp.models import load_archive

from srl_plugins.corpus import Roleset
from srl_plugins.modules.inference.gpu import default_device
from srl_plugins.predictors.inputs import InputError
from srl_plugins.predictors.json_predictor import FramesPredictor
from srl_plugins.predictors.tabulation import data_frame, files_frame
from srl_plugins.results import LabelledSentence, LabelledText


class Labeller:
    """Text in, typed frames out. Threads may share one."""

    def __init__(self, predictor: FramesPredictor) -> None:
        self.predictor, self.pipeline = predictor, predictor.pipeline

    @classmethod
    def from_path(
        cls, archive: str | PathLike[str], cuda_device: int | None = None, **options: Any
    ) -> "Labeller":
        """The same as `srl_plugins.load`."""
        if cuda_device is None:
            cuda_device = default_device()
        check_for_gpu(cuda_device)
        with torch.random.fork_rng(devices=[]):  # building a model draws random numbers
            loaded = load_archive(archive, cuda_device=cuda_device)
        assert loaded.validation_dataset_reader is not None
        return cls(FramesPredictor(loaded.model, loaded.validation_dataset_reader, **options))

    def __call__(self, text: str) -> LabelledText:
        """Labels any number of sentences. Raises `InputError` for a text beyond the limits."""
        if not isinstance(text, str):
            raise InputError("Give one string. Use pipe for many texts, and tokens for words.")
        return cast(LabelledText, self.pipeline.run_one({"text": text}))

    def pipe(
        self,
        texts: Iterable[Any],
        batch_size: int | None = None,
        as_tuples: bool = False,
    ) -> Iterator[Any]:
        """A `LabelledText` for each text, in order. One that cannot be labelled has an `error`.

        A missing value, such as None or NaN, gives an empty result. With `as_tuples`, it takes
        (text, context) pairs and gives (result, context) pairs.
        """
        if hasattr(texts, "columns"):
            raise InputError("Give pipe one column, as in df['text'], or use to_frame(df, 'text').")
        if isinstance(texts, str) or (batch_size is not None and batch_size < 1):
            raise InputError("pipe takes an iterable of strings, and a batch_size of 1 or more.")
        if as_tuples:
            first, second = tee(texts)
            results = self.pipe((text for text, _ in first), batch_size)
            return zip(results, (context for _, context in second), strict=True)
        return self.pipeline.stream_texts(texts, batch_size)

    def tokens(
        self, words: Sequence[str], predicates: Sequence[int] | None = None
    ) -> LabelledSentence:
        """Labels one sentence that is split into words already, optionally for given predicates."""
        result = self.pipeline.run_one({"tokens": words, "predicates": predicates})
        return cast(LabelledSentence, result)

    def roleset(self, name: str) -> Roleset | None:
        """What the model's frame files say of a roleset such as `sell.01`, if they have it."""
        lexicon = self.pipeline.glossary.lexicon
        return lexicon.get(name) if lexicon else None

    def to_frame(
        self,
        texts: Any,
        column: str | None = None,
        keep_columns: Sequence[Any] = (),
        **options: Any,
    ) -> Any:
        """The table of `allennlp srl-label`, as a pandas DataFrame.

        It takes a list, a Series, or a DataFrame with its `column` of texts and any to keep.
        Their index becomes `id`. `options` are those of `RowMaker`.
        """
        return data_frame(self.pipeline, texts, column, keep_columns, **options)

    def files_to_frame(self, inputs: Any, **options: Any) -> Any:
        """The same table for a file, folder or glob of documents or tables, or a list of those.

        `options` are those of `DocumentReader` and `RowMaker`.
        """
        return files_frame(self.pipeline, inputs, **options)
