"""AllenNLP's JSON interface to the pipeline."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance, Tokenizer
from allennlp.models import Model
from allennlp.predictors import Predictor

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.dataset_readers.sentence_field import sentence_of
from srl_plugins.models.srl import SrlModel
from srl_plugins.predictors.inputs import InputError, Passage, is_document, load_line
from srl_plugins.predictors.pipeline import Pipeline, failure
from srl_plugins.results import LabelledSentence, Result
from srl_plugins.tables import RowMaker


@Predictor.register("srl_frames")
class FramesPredictor(Predictor):
    """Raw text or words in, frames out. docs/predict.md gives both formats.

    The calls for one input raise `InputError`; the batch calls put an error record in its place.

    Args:
        precision: overrides the model's.
        role_spelling: `long` (`ARG0`, `ARGM-TMP`), or the training `corpus`'s own.
        max_wordpieces: the size of a batch, padding included; by default it suits the device.
        verbs_only: of the predicates that the model finds, leaves out nouns and adjectives. A
            light verb gets the roles of its noun.
    """

    _given_tokenizer: Optional[Tokenizer] = None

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
        self.pipeline = Pipeline(
            model, dataset_reader, precision, role_spelling, max_wordpieces, verbs_only
        )
        self.stream_batch_size = self.pipeline.batch_size

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> JsonDict:
        return self.predict_json({"tokens": tokenized_sentence})

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return json_record(inputs, self.pipeline.run_one(self._tokenized(inputs)))

    def predict_batch_json(self, inputs: Iterable[JsonDict]) -> list[JsonDict]:
        inputs = list(inputs)
        return list(map(json_record, inputs, self.pipeline.run(map(self._tokenized, inputs))))

    def predict_instance(self, instance: Instance) -> JsonDict:
        return _unless_failed(*self.predict_batch_instance([instance]))

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        labelled = self.pipeline.label([Passage(sentence_of(instance)) for instance in instances])
        return [json_record({}, self.pipeline.regroup({}, [sentence])) for sentence in labelled]

    def load_line(self, line: str) -> JsonDict:
        return load_line(line)

    def passages(self, inputs: Any) -> list[Passage]:
        """The first of `predict_json`'s three steps: checks an input, and splits its text."""
        return self.pipeline.split(self._tokenized(inputs))

    def label_passages(self, passages: Sequence[Passage]) -> list[LabelledSentence]:
        """The second step: labels the sentences. They may come from any number of inputs."""
        return self.pipeline.label(passages)

    def joined(self, inputs: Any, sentences: Sequence[LabelledSentence]) -> JsonDict:
        """The third step: an input's record, from its labelled sentences."""
        return _unless_failed(json_record(inputs, self.pipeline.regroup(inputs, sentences)))

    def blank_record(self, item: JsonDict | Instance) -> JsonDict:
        """All of an input's record that needs no model, with the given `predicates` if any."""
        try:
            passages = (
                [Passage(sentence_of(item))] if isinstance(item, Instance) else self.passages(item)
            )
        except InputError as error:
            return json_record(item, failure(item, str(error)))
        sentences = list(map(self.pipeline.builder.sentence, passages))
        record = json_record(item, self.pipeline.regroup(item, sentences))
        if not is_document(item) and (given := passages[0].sentence).frames is not None:
            record["predicates"] = given.predicates
        return record

    @property
    def roles(self) -> list[str]:
        """The role labels that the model can predict."""
        return self.pipeline.roles

    def check_filters(self, maker: RowMaker) -> None:
        """Refuses a table's filter that needs a fact which this model does not predict."""
        self.pipeline.check_filters(maker)

    # The rest is what scripts for allennlp-models' SRL predictor call.

    def tokens_to_instances(self, tokens: Iterable[Any]) -> list[Instance]:
        """An instance for each of the spaCy tokens whose `pos_` is a verb's."""
        tokens = list(tokens)
        verbs = [place for place, token in enumerate(tokens) if token.pos_ in ("VERB", "AUX")]
        return self._instances([token.text for token in tokens], verbs)

    def _sentence_to_srl_instances(self, json_dict: JsonDict) -> list[Instance]:
        (sentence,) = self.pipeline.run_one(self._tokenized(json_dict)).sentences
        verbs = [frame.index for frame in sentence.frames if frame.pos in (None, "verb")]
        return self._instances(sentence.words, verbs)

    def _instances(self, words: Sequence[str], verbs: Iterable[int]) -> list[Instance]:
        sentences = (Sentence(tuple(words), (Frame(verb),)) for verb in verbs)
        return list(map(self.pipeline.reader.text_to_instance, sentences))

    def predict_instances(self, instances: list[Instance]) -> JsonDict:
        """One record with the frames of all the instances, and the words of the first."""
        sentences, verbs = list(map(sentence_of, instances)), []
        for words, group in groupby(sentences, lambda sentence: sentence.words):
            asked = [predicate for sentence in group for predicate in sentence.predicates]
            # The model adds its other predicates to a partial sentence, so light verbs get nouns.
            given = Sentence(words, tuple(map(Frame, sorted(set(asked)))), partial=True)
            (labelled,) = self.pipeline.label([Passage(given)])
            if labelled.error:
                raise InputError(labelled.error)
            frames = {frame.index: frame for frame in labelled.frames}
            verbs += [frames[predicate].with_noun_roles().to_json() for predicate in asked]
        return {"words": list(sentences[0].words) if sentences else [], "verbs": verbs}

    @staticmethod
    def make_srl_string(words: list[str], tags: list[str]) -> str:
        from allennlp_models.structured_prediction.predictors import srl

        return srl.SemanticRoleLabelerPredictor.make_srl_string(words, tags)

    @property
    def _tokenizer(self) -> Tokenizer:
        """A tokenizer that a script has assigned. It splits each `sentence` in place of ours."""
        if self._given_tokenizer is None:
            raise AttributeError(
                "This predictor has no spaCy tokenizer to read or change. Assign any AllenNLP "
                "tokenizer to _tokenizer, or give your own words to predict_tokenized."
            )
        return self._given_tokenizer

    @_tokenizer.setter
    def _tokenizer(self, tokenizer: Tokenizer) -> None:
        self._given_tokenizer = tokenizer

    def _tokenized(self, item: Any) -> Any:
        is_raw = isinstance(item, dict) and item.get("tokens") is None
        if self._given_tokenizer is None or not (is_raw and isinstance(item.get("sentence"), str)):
            return item
        tokens = self._given_tokenizer.tokenize(item["sentence"])
        return item | {"sentence": None, "tokens": [token.text for token in tokens]}


@Predictor.register("srl_verb_frames")
class VerbFramesPredictor(FramesPredictor):
    """Like allennlp-models' predictor, it keeps verbs alone, if the model can tell them apart.

    Args:
        language: there, the spaCy model that finds the verbs. It is accepted, and none is needed.
        options: any keys of `srl_frames`.
    """

    def __init__(
        self, model: Model, dataset_reader: DatasetReader, language: str = "", **options: Any
    ) -> None:
        tells_verbs = isinstance(model, SrlModel) and model.knows_word_classes
        super().__init__(model, dataset_reader, **{"verbs_only": tells_verbs, **options})


def json_record(item: Any, result: Result) -> JsonDict:
    """An input's line of output: its `id`, if it has one, and its result."""
    record = {"id": item["id"]} if isinstance(item, dict) and "id" in item else {}
    if result.error:  # allennlp-models' clients read these two keys from every answer
        record |= {"error": result.error, "words": [], "verbs": []}
    return record | result.to_json()


def _unless_failed(record: JsonDict) -> JsonDict:
    if "error" in record:
        raise InputError(record["error"])
    return record


def has_failed(record: Any) -> bool:
    """Whether any predictor's record has an error, or every sentence of it has one."""
    parts = (record.get("sentences") or [record]) if isinstance(record, dict) else [{}]
    return all(isinstance(part, dict) and "error" in part for part in parts)
