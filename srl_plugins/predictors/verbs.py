"""The predictor for programs that ask for allennlp-models' `semantic_role_labeling` by name."""

from collections.abc import Iterable
from typing import Any

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.models.srl import SrlModel
from srl_plugins.predictors.frames import FramesPredictor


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
        tells = isinstance(model, SrlModel) and model.knows_word_classes
        super().__init__(model, dataset_reader, **{"verbs_only": tells, **options})

    def tokens_to_instances(self, tokens: Iterable[Any]) -> list[Instance]:
        """An instance for each of the spaCy tokens whose `pos_` is a verb's."""
        tokens = list(tokens)
        words = tuple(token.text for token in tokens)
        return [
            self.pipeline.reader.text_to_instance(Sentence(words, (Frame(position),)))
            for position, token in enumerate(tokens)
            if token.pos_ in ("VERB", "AUX")
        ]

    def predict_instances(self, instances: list[Instance]) -> JsonDict:
        """One record for the instances of one sentence."""
        records = self.predict_batch_instance(instances)
        words = records[0]["words"] if records else []
        return {"words": words, "verbs": [verb for own in records for verb in own["verbs"]]}
