"""What `srl_plugins.load` returns."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from os import PathLike
from typing import Any

import torch
from allennlp.common.checks import check_for_gpu
from allennlp.models import load_archive

from srl_plugins.corpus import Roleset
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.frames import FramesPredictor
from srl_plugins.predictors.inputs import InputError
from srl_plugins.predictors.results import LabelledSentence, LabelledText
from srl_plugins.tables.rows import COLUMNS, RowMaker


class Labeller:
    """Text in, typed frames out. Threads may share one."""

    def __init__(self, predictor: FramesPredictor) -> None:
        self.predictor = predictor

    @classmethod
    def from_path(
        cls, archive: str | PathLike[str], cuda_device: int | None = None, **options: Any
    ) -> "Labeller":
        """The same as `srl_plugins.load`."""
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
        batch_size = self.predictor.stream_batch_size if batch_size is None else batch_size
        if isinstance(texts, str) or batch_size < 1:
            raise InputError("pipe takes an iterable of strings, and a batch_size of 1 or more.")
        if as_tuples:
            first, second = tee(texts)
            results = self.pipe((text for text, _ in first), batch_size)
            return zip(results, (context for _, context in second), strict=True)
        return map(LabelledText.from_json, self._records(texts, batch_size))

    def to_frame(self, texts: Any, column: str | None = None, **options: Any) -> Any:
        """The table of `allennlp srl-label`, as a pandas DataFrame.

        It takes a list, a Series, or a DataFrame and its `column`. Their index becomes `id`.
        `options` are those of `RowMaker`.
        """
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_frame needs pandas. Run: pip install pandas") from error
        if isinstance(texts, pandas.DataFrame):
            if list(texts.columns).count(column) != 1:
                raise InputError(f"Name the column of texts, one of {list(texts.columns)}.")
            texts = texts[column]
        if isinstance(texts, str) or hasattr(texts, "columns"):
            raise InputError("to_frame takes a list of strings, a Series or a pandas DataFrame.")
        series = (
            texts if isinstance(texts, pandas.Series) else pandas.Series(list(texts), dtype=object)
        )
        self.predictor.check_filters(maker := RowMaker(**options))
        records = self._records(series, self.predictor.stream_batch_size)
        rows = [
            row
            for id, own in zip(series.index, records, strict=True)
            for row in maker.rows(own, id)
        ]
        columns = maker.columns({key for row in rows for key in row}.difference(COLUMNS))
        kinds = {int: "Int64", bool: "boolean", float: "float64"}
        types = {name: kinds[COLUMNS[name]] for name in columns if COLUMNS.get(name) in kinds}
        return pandas.DataFrame(rows, columns=columns).astype(types)

    def roleset(self, name: str) -> Roleset | None:
        """What the model's frame files say of a roleset such as `sell.01`, if they have it."""
        lexicon = self.predictor.glossary.lexicon
        return lexicon.get(name) if lexicon else None

    def _records(self, texts: Iterable[Any], batch_size: int) -> Iterator[dict[str, Any]]:
        for some in input_batches(texts, batch_size):
            inputs = ({"text": "" if _is_missing(text) else text} for text in some)
            yield from self.predictor.predict_batch_json(inputs)

    def tokens(
        self, words: Sequence[str], predicates: Sequence[int] | None = None
    ) -> LabelledSentence:
        """One sentence that is split into words already, and optionally its predicates."""
        inputs = {"tokens": words, "predicates": predicates}
        return LabelledSentence.from_json(self.predictor.predict_json(inputs))


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")
