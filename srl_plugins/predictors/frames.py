"""The predictor of every SRL model."""

import logging
import reprlib
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.roles import long_role, short_role
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.sentence_field import sentence_of
from srl_plugins.garbage import collector_paused
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.models.srl import SrlModel
from srl_plugins.modules.inference.precision import PRECISIONS
from srl_plugins.modules.options import check_choice
from srl_plugins.predictors.inputs import InputError, Passage, is_document, load_line, read_input
from srl_plugins.predictors.outputs import sentence_json
from srl_plugins.text.segmentation import UNSPACED_LANGUAGES, Segmenter

logger = logging.getLogger(__name__)

_EXCERPT = reprlib.Repr()
_EXCERPT.maxstring = 80


@Predictor.register("srl_frames")
class FramesPredictor(Predictor):
    """Raw text or words in, frames out. docs/predict.md gives both formats.

    The calls for one input raise `InputError`; the batch calls put an error record in its place.

    Args:
        precision: overrides the model's.
        role_spelling: `long` (`ARG0`, `ARGM-TMP`), or the training `corpus`'s own.
        max_wordpieces: the size of a batch, padding included; by default it suits the device.
        verbs_only: of the predicates that the model finds, leaves out nouns and adjectives.
    """

    stream_batch_size = 512

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        precision: Optional[str] = None,
        role_spelling: str = "long",
        max_wordpieces: Optional[int] = None,
        verbs_only: bool = False,
    ) -> None:
        if not isinstance(model, SrlModel) or not isinstance(dataset_reader, SentenceReader):
            raise ConfigurationError("srl_frames needs an SRL model and a reader of srl_plugins.")
        super().__init__(model, dataset_reader, frozen)
        self._srl_model, self._reader = model, dataset_reader
        self._precision = precision and check_choice("precision", precision, PRECISIONS)
        check_choice("role_spelling", role_spelling, ("long", "corpus"))
        short = role_spelling == "corpus" and model.conventions.short_roles
        self._spell_role = short_role if short else long_role
        if verbs_only and not model.knows_word_classes:
            raise ConfigurationError(
                "verbs_only needs a model with a 'tagger', trained on a corpus with tags."
            )
        if max_wordpieces is not None and not (
            isinstance(max_wordpieces, int) and max_wordpieces > 0
        ):
            raise ConfigurationError("max_wordpieces must be a positive integer.")
        self._max_wordpieces, self._verbs_only = max_wordpieces, verbs_only
        self.conventions = model.conventions
        self._space = "" if model.language in UNSPACED_LANGUAGES else " "
        self._segmenter = Segmenter(model.language, model.conventions.split_hyphens)

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> JsonDict:
        return self.predict_json({"tokens": tokenized_sentence})

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self._record(inputs, self._annotate(self._read(inputs)))

    @collector_paused()
    def predict_batch_json(self, inputs: Iterable[JsonDict]) -> list[JsonDict]:
        inputs = list(inputs)
        passages: list[list[Passage]] = [[] for _ in inputs]
        errors = {}
        for index, item in enumerate(inputs):
            try:
                passages[index] = self._read(item)
            except InputError as error:
                errors[index] = _reported(item, error)
        annotated = iter(self._annotate([passage for some in passages for passage in some]))
        return [
            errors.get(index) or self._record_or_error(item, list(islice(annotated, len(some))))
            for index, (item, some) in enumerate(zip(inputs, passages, strict=True))
        ]

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self._record({}, self._annotate([Passage(sentence_of(instance))]))

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        annotated = self._annotate([Passage(sentence_of(instance)) for instance in instances])
        return [self._record_or_error({}, [one]) for one in annotated]

    def load_line(self, line: str) -> JsonDict:
        return load_line(line)

    def blank_record(self, item: JsonDict | Instance) -> JsonDict:
        """All of an input's record that needs no model, with the given `predicates` if any."""
        inputs = {} if isinstance(item, Instance) else item
        try:
            passages = (
                [Passage(sentence_of(item))] if isinstance(item, Instance) else self._read(item)
            )
        except InputError as error:
            return _error_record(item, error)
        record = self._record(inputs, [(own, Sentence(())) for own in passages])
        if not is_document(inputs) and (given := passages[0].sentence).frames is not None:
            record["predicates"] = given.predicates
        return record

    def _read(self, inputs: Any) -> list[Passage]:
        passages = read_input(inputs, self._segmenter, self.conventions)
        unparsed = any(p.sentence.words and not p.sentence.outside_tree for p in passages)
        if self._srl_model.needs_tree and unparsed:
            raise InputError("This model reads a given tree. Give 'tokens' with their 'heads'.")
        return passages

    def _annotate(self, passages: Sequence[Passage]) -> list[tuple[Passage, Optional[Sentence]]]:
        for error in filter(None, (passage.error for passage in passages)):
            logger.warning("%s The document's other sentences are labelled.", error)
        sentences = [passage.sentence for passage in passages]
        results = predict_sentences(
            self._srl_model, self._reader, sentences, self._precision, self._max_wordpieces
        )
        return list(zip(passages, results, strict=True))

    def _record(self, inputs: Any, annotated: list[tuple[Passage, Optional[Sentence]]]) -> JsonDict:
        records = []
        for passage, result in annotated:
            if result is None:
                raise InputError(
                    "The sentence does not fit in GPU memory. Split it, or use the CPU."
                )
            frames = result.frames or ()
            if self._verbs_only and passage.sentence.frames is None:
                frames = tuple(frame for frame in frames if frame.pos == "verb")
            record = sentence_json(passage, frames, self._spell_role, self._space)
            if is_document(inputs):
                record |= {"char_start": passage.spans[0][0], "char_end": passage.spans[-1][1]}
            if passage.error:
                record["error"] = passage.error
            records.append(record)
        return _echoed_id(inputs) | ({"sentences": records} if is_document(inputs) else records[0])

    def _record_or_error(
        self, inputs: Any, annotated: list[tuple[Passage, Optional[Sentence]]]
    ) -> JsonDict:
        try:
            return self._record(inputs, annotated)
        except InputError as error:
            return _reported(inputs, error)


def _echoed_id(inputs: Any) -> JsonDict:
    return {"id": inputs["id"]} if isinstance(inputs, dict) and "id" in inputs else {}


def _reported(inputs: Any, error: InputError) -> JsonDict:
    logger.warning("%s The input: %s", error, _EXCERPT.repr(inputs))
    return _error_record(inputs, error)


def _error_record(inputs: Any, error: InputError) -> JsonDict:
    record = _echoed_id(inputs) | {"error": str(error), "words": [], "verbs": []}
    return record | ({"sentences": []} if is_document(inputs) else {})
