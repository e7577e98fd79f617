"""The one path from inputs to typed results: split into sentences, label, and regroup."""

import logging
import math
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from allennlp.common.checks import ConfigurationError

from srl_plugins.archive.ready_models import MODEL_FOR_LANGUAGE
from srl_plugins.corpus import Sentence
from srl_plugins.corpus.roles import long_role, short_role
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.models.prediction import predict_unordered
from srl_plugins.models.srl import SrlModel
from srl_plugins.modules.inference.precision import PRECISIONS
from srl_plugins.modules.options import check_choice
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.inputs import InputError, Passage, is_document, read_input
from srl_plugins.predictors.result_builder import Glossary, ResultBuilder
from srl_plugins.predictors.speakers import line_breaks_before, with_speakers
from srl_plugins.results import LabelledSentence, LabelledText, Result
from srl_plugins.tables import RowMaker
from srl_plugins.tables.rows import NO_FACTUALITY
from srl_plugins.text.languages import is_foreign, is_written_in
from srl_plugins.text.segmentation import UNSPACED_LANGUAGES, Segmenter

logger = logging.getLogger(__name__)

_EXCERPT = reprlib.Repr()
_EXCERPT.maxstring = 80
# Enough that a GPU's batches of similar sentences are still large.
_GPU_BATCH_SIZE = 4096
_OUT_OF_MEMORY = "The sentence does not fit in GPU memory. Split it, or use the CPU."
_FOREIGN = "%s is not in the model's language, %r, so its frames mean little.%s This is said once."


class Pipeline:
    """Labels inputs such as `{"text": ...}` and `{"tokens": [...]}`. Threads may share one.

    `run` takes the three steps `split`, `label` and `regroup`. Only `label` needs the model, so a
    service can call it on the sentences of many clients at once. `FramesPredictor` describes the
    options.
    """

    # How many inputs a stream should give to each `run`.
    batch_size = 512

    def __init__(
        self,
        model: SrlModel,
        reader: SentenceReader,
        precision: str | None = None,
        role_spelling: str = "long",
        max_wordpieces: int | None = None,
        verbs_only: bool = False,
    ) -> None:
        check_choice("role_spelling", role_spelling, ("long", "corpus"))
        if verbs_only and not model.knows_word_classes:
            raise ConfigurationError(
                "verbs_only needs a model with a 'tagger', trained on a corpus with tags."
            )
        if max_wordpieces is not None and not (
            isinstance(max_wordpieces, int) and max_wordpieces > 0
        ):
            raise ConfigurationError("max_wordpieces must be a positive integer.")
        self.model, self.reader = model, reader
        self._precision = precision and check_choice("precision", precision, PRECISIONS)
        self._max_wordpieces, self._verbs_only = max_wordpieces, verbs_only
        if model.device.type != "cpu":
            self.batch_size = _GPU_BATCH_SIZE
        self.conventions = model.conventions
        self.segmenter = Segmenter(model.language, model.conventions.split_hyphens)
        self.glossary = Glossary(
            model.roleset_chooser.lexicon, model.language, model.thematic_roles
        )
        short = role_spelling == "corpus" and model.conventions.short_roles
        space = "" if model.language in UNSPACED_LANGUAGES else " "
        self.builder = ResultBuilder(self.glossary, short_role if short else long_role, space)
        self._warned_of_language = False

    def run(self, inputs: Iterable[Any], warn: bool = True) -> list[Result]:
        """A result for each input. A bad input's result has an `error`, logged if `warn`."""
        return self.run_split([(item, self._split_or_error(item)) for item in inputs], warn)

    def run_split(
        self, inputs: Sequence[tuple[Any, Sequence[Passage] | InputError]], warn: bool = True
    ) -> list[Result]:
        """The same for inputs that come with their passages, or with the error of their split."""
        passages = (split for _, split in inputs if not isinstance(split, InputError))
        sentences = iter(self.label(list(chain.from_iterable(passages))))
        results = []
        for item, split in inputs:
            if isinstance(split, InputError):
                results.append(failure(item, str(split)))
            else:
                results.append(self.regroup(item, list(islice(sentences, len(split)))))
            if warn:
                _log_errors(item, results[-1])
        return results

    def run_one(self, item: Any) -> Result:
        """The result of one input. Raises `InputError` if the input is bad."""
        (result,) = self.run([item], warn=False)
        if result.error:
            raise InputError(result.error)
        _log_errors(item, result)
        return result

    def stream_texts(self, texts: Iterable[Any], batch_size: int | None = None) -> Iterator[Result]:
        """Runs texts a batch at a time. A missing value, such as None or NaN, counts as empty."""
        inputs = ({"text": "" if _is_missing(text) else text} for text in texts)
        for batch in input_batches(inputs, batch_size or self.batch_size):
            yield from self.run(batch)

    def split(self, item: Any) -> list[Passage]:
        """Checks an input, and splits it into sentences of words. Raises `InputError`."""
        passages = read_input(item, self.segmenter, self.conventions)
        unparsed = (p.sentence.words and not p.sentence.outside_tree for p in passages)
        if self.model.needs_tree and any(unparsed):
            raise InputError("This model reads a given tree. Give 'tokens' with their 'heads'.")
        return passages

    def label(self, passages: Sequence[Passage]) -> list[LabelledSentence]:
        """Runs the model on sentences, which may come from any number of inputs."""
        places = [at for at, passage in enumerate(passages) if _may_have_frames(passage.sentence)]
        sentences = [passages[place].sentence for place in places]
        predictions = predict_unordered(
            self.model, self.reader, sentences, self._precision, self._max_wordpieces
        )
        labelled = {
            places[index]: self._labelled(passages[places[index]], prediction)
            for index, prediction in predictions
        }
        return [
            labelled.get(place) or self.builder.sentence(passage)
            for place, passage in enumerate(passages)
        ]

    def regroup(self, item: Any, sentences: Sequence[LabelledSentence]) -> Result:
        """An input's result from its sentences: a `LabelledText` for a `text`, or the sentence."""
        sentences = list(map(self._with_language, sentences))
        if is_document(item):
            line_breaks = line_breaks_before(sentences, item["text"])
            return LabelledText(tuple(with_speakers(sentences, line_breaks)))
        (sentence,) = sentences
        return failure(item, sentence.error) if sentence.error else sentence

    @property
    def roles(self) -> list[str]:
        """The role labels that the model can predict."""
        roles = (role for label in self.model.labels[1:] for role in label.split("|"))
        return list(map(self.builder.spell_role, roles))

    def check_filters(self, maker: RowMaker) -> None:
        """Refuses a table's filter that needs a fact which this model does not predict."""
        if maker.verbs_only and not self.model.knows_word_classes:
            raise ConfigurationError("This model cannot tell verbs from other predicates.")
        if not maker.auxiliaries and self.model.verb_forms is None:
            raise ConfigurationError("This model cannot tell auxiliaries from other verbs.")
        if maker.factual_only and self.model.factuality is None:
            raise ConfigurationError(NO_FACTUALITY)

    def _split_or_error(self, item: Any) -> list[Passage] | InputError:
        try:
            return self.split(item)
        except InputError as error:
            return error

    def _labelled(self, passage: Passage, prediction: Sentence | None) -> LabelledSentence:
        if prediction is None:
            return self.builder.sentence(passage, error=_OUT_OF_MEMORY)
        sentence = self.builder.sentence(
            passage,
            prediction.frames or (),
            syntax=prediction.syntax,
            factuality_judged=prediction.rated,
        )
        if not self._verbs_only or passage.sentence.frames is not None:
            return sentence
        verbs = (frame.with_noun_roles() for frame in sentence.frames if frame.pos == "verb")
        return replace(sentence, verbs=tuple(verbs))

    def _with_language(self, sentence: LabelledSentence) -> LabelledSentence:
        if not is_foreign(sentence.clean_text or "", self.model.language):
            return sentence
        if not self._warned_of_language:
            self._warned_of_language = True
            advice = _model_advice(sentence.clean_text or "", self.model.language)
            logger.warning(_FOREIGN, _EXCERPT.repr(sentence.text), self.model.language, advice)
        return replace(sentence, foreign=True)


def failure(item: Any, error: str) -> Result:
    """The result of an input that cannot be labelled."""
    return LabelledText((), error) if is_document(item) else LabelledSentence((), (), error=error)


def _model_advice(text: str, own_language: str) -> str:
    for language, model in MODEL_FOR_LANGUAGE.items():
        if language != own_language and is_written_in(text, language):
            return f" Use the model {model} for it."
    return ""


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _may_have_frames(sentence: Sentence) -> bool:
    """False if the sentence's predicates are given, and there are none."""
    return sentence.frames != () or bool(sentence.outside_frames)


def _log_errors(item: Any, result: Result) -> None:
    if result.error:
        logger.warning("%s The input: %s", result.error, _EXCERPT.repr(item))
        return
    for error in result.errors:
        logger.warning("%s Other sentences are not affected.", error)
