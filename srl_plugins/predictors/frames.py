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
from srl_plugins.models.prediction import predict_unordered
from srl_plugins.models.srl import SrlModel
from srl_plugins.modules.inference.precision import PRECISIONS
from srl_plugins.modules.options import check_choice
from srl_plugins.predictors.glossary import Glossary
from srl_plugins.predictors.inputs import InputError, Passage, is_document, load_line, read_input
from srl_plugins.predictors.outputs import sentence_json
from srl_plugins.tables import RowMaker
from srl_plugins.text.languages import is_foreign
from srl_plugins.text.segmentation import UNSPACED_LANGUAGES, Segmenter

logger = logging.getLogger(__name__)

_EXCERPT = reprlib.Repr()
_EXCERPT.maxstring = 80
_GPU_STREAM_BATCH_SIZE = 4096
_OUT_OF_MEMORY = "The sentence does not fit in GPU memory. Split it, or use the CPU."
_FOREIGN = "%s is not in the model's language, %r, so its frames mean little. This is said once."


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
        if self.cuda_device >= 0:  # enough that batches of similar sentences are still large
            self.stream_batch_size = _GPU_STREAM_BATCH_SIZE
        self._warned_of_language = False
        self.glossary = Glossary(model.roleset_chooser.lexicon, model.language)
        self.conventions = model.conventions
        self._space = "" if model.language in UNSPACED_LANGUAGES else " "
        self._segmenter = Segmenter(model.language, model.conventions.split_hyphens)

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> JsonDict:
        return self.predict_json({"tokens": tokenized_sentence})

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.joined(inputs, self._warned(self.label_passages(self.passages(inputs))))

    @collector_paused()
    def predict_batch_json(self, inputs: Iterable[JsonDict]) -> list[JsonDict]:
        inputs = list(inputs)
        passages: list[list[Passage]] = [[] for _ in inputs]
        errors = {}
        for index, item in enumerate(inputs):
            try:
                passages[index] = self.passages(item)
            except InputError as error:
                errors[index] = _reported(item, error)
        labelled = iter(self._warned(self.label_passages([p for some in passages for p in some])))
        return [
            errors.get(index) or self._joined_or_error(item, list(islice(labelled, len(some))))
            for index, (item, some) in enumerate(zip(inputs, passages, strict=True))
        ]

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.joined({}, self.label_passages([Passage(sentence_of(instance))]))

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        labelled = self.label_passages([Passage(sentence_of(instance)) for instance in instances])
        return [self._joined_or_error({}, [one]) for one in labelled]

    def load_line(self, line: str) -> JsonDict:
        return load_line(line)

    def passages(self, inputs: Any) -> list[Passage]:
        """The first of `predict_json`'s three steps: it checks an input, and splits its text."""
        passages = read_input(inputs, self._segmenter, self.conventions)
        if not self._warned_of_language and passages and (text := passages[0].text):
            self._warned_of_language = is_foreign(text, language := self._srl_model.language)
            if self._warned_of_language:
                logger.warning(_FOREIGN, _EXCERPT.repr(text), language)
        unparsed = any(p.sentence.words and not p.sentence.outside_tree for p in passages)
        if self._srl_model.needs_tree and unparsed:
            raise InputError("This model reads a given tree. Give 'tokens' with their 'heads'.")
        return passages

    def label_passages(self, passages: Sequence[Passage]) -> list[JsonDict]:
        """The second step: a record for each sentence. They may come from any number of inputs."""
        rows = [row for row, own in enumerate(passages) if _may_have_frames(own.sentence)]
        sentences = [passages[row].sentence for row in rows]
        results = predict_unordered(
            self._srl_model, self._reader, sentences, self._precision, self._max_wordpieces
        )
        records = {rows[at]: self._sentence_record(passages[rows[at]], own) for at, own in results}
        return [
            records.get(row) or self._sentence_record(passage, passage.sentence)
            for row, passage in enumerate(passages)
        ]

    def joined(self, inputs: Any, sentences: list[JsonDict]) -> JsonDict:
        """The third step: an input's record, from those of its sentences."""
        if is_document(inputs):
            return _echoed_id(inputs) | {"sentences": sentences}
        if "error" in sentences[0]:
            raise InputError(sentences[0]["error"])
        return _echoed_id(inputs) | sentences[0]

    def blank_record(self, item: JsonDict | Instance) -> JsonDict:
        """All of an input's record that needs no model, with the given `predicates` if any."""
        inputs = {} if isinstance(item, Instance) else item
        try:
            passages = (
                [Passage(sentence_of(item))] if isinstance(item, Instance) else self.passages(item)
            )
        except InputError as error:
            return error_record(item, error)
        record = self.joined(inputs, [self._sentence_record(p, Sentence(())) for p in passages])
        if not is_document(inputs) and (given := passages[0].sentence).frames is not None:
            record["predicates"] = given.predicates
        return record

    @property
    def roles(self) -> list[str]:
        """Those that the model can give."""
        return [
            self._spell_role(role) for own in self._srl_model.labels[1:] for role in own.split("|")
        ]

    def check_filters(self, maker: RowMaker) -> None:
        """Refuses a table's filter that needs what this model does not tell."""
        if maker.verbs_only and not self._srl_model.knows_word_classes:
            raise ConfigurationError("This model cannot tell verbs from other predicates.")
        if not maker.auxiliaries and self._srl_model.verb_forms is None:
            raise ConfigurationError("This model cannot tell auxiliaries from other verbs.")

    def _sentence_record(self, passage: Passage, result: Optional[Sentence]) -> JsonDict:
        frames = (result and result.frames) or ()
        if self._verbs_only and passage.sentence.frames is None:
            frames = tuple(frame for frame in frames if frame.pos == "verb")
        record = sentence_json(passage, frames, self._spell_role, self._space, self.glossary)
        if passage.error:
            record["char_start"], record["char_end"] = passage.spans[0]
        error = passage.error if result else _OUT_OF_MEMORY
        return record | {"error": error} if error else record

    def _warned(self, sentences: list[JsonDict]) -> list[JsonDict]:
        for error in (own["error"] for own in sentences if "error" in own):
            logger.warning("%s Other sentences are not affected.", error)
        return sentences

    def _joined_or_error(self, inputs: Any, sentences: list[JsonDict]) -> JsonDict:
        try:
            return self.joined(inputs, sentences)
        except InputError as error:
            return error_record(inputs, error)


def _may_have_frames(sentence: Sentence) -> bool:
    """Not if its predicates are given, and there are none."""
    return sentence.frames != () or bool(sentence.outside_frames)


def _echoed_id(inputs: Any) -> JsonDict:
    return {"id": inputs["id"]} if isinstance(inputs, dict) and "id" in inputs else {}


def _reported(inputs: Any, error: InputError) -> JsonDict:
    logger.warning("%s The input: %s", error, _EXCERPT.repr(inputs))
    return error_record(inputs, error)


def error_record(inputs: Any, error: InputError) -> JsonDict:
    record = _echoed_id(inputs) | {"error": str(error), "words": [], "verbs": []}
    return record | ({"sentences": []} if is_document(inputs) else {})


def has_failed(record: Any) -> bool:
    """Whether it is an error record, or that of a document whose every sentence has an error."""
    parts = (record.get("sentences") or [record]) if isinstance(record, dict) else [{}]
    return all(isinstance(part, dict) and "error" in part for part in parts)
