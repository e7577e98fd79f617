"""A predictor's work in three steps, of which only the second needs the model."""

from typing import Any

from allennlp.common.util import sanitize
from allennlp.predictors import Predictor

from srl_plugins.predictors import FramesPredictor, InputError
from srl_plugins.predictors.batches import input_characters
from srl_plugins.predictors.json_predictor import json_record

_CHARACTERS_PER_WORD = 5


class Steps:
    """For any predictor. An input is one part, and one thread labels."""

    lane_limits: tuple[int, ...] = ()

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor

    def split(self, item: Any) -> list[Any]:
        if not isinstance(item, dict):
            raise InputError("The input is not a JSON object.")
        return [item]

    def size_of(self, part: Any) -> int:
        return input_characters(part) // _CHARACTERS_PER_WORD

    def label(self, parts: list[Any]) -> list[Any]:
        try:
            return sanitize(self.predictor.predict_batch_json(parts))
        except KeyError as error:
            raise InputError(f"The input lacks the key {error}.") from error

    def join(self, item: Any, results: list[Any], with_rows: bool) -> dict[str, Any]:
        return results[0]


class SentenceSteps(Steps):
    """For our predictors. Each sentence is a part, so a document can span many batches."""

    predictor: FramesPredictor
    # A sentence's time grows with the square of its words, and it cannot be interrupted. So the
    # sentences up to each of these sizes, and those beyond, are labelled by separate threads.
    lane_limits = (100, 300)

    def split(self, item: Any) -> list[Any]:
        return self.predictor.passages(item)

    def size_of(self, part: Any) -> int:
        words = part.sentence.words  # a long word is many wordpieces
        return max(len(words), sum(map(len, words)) // _CHARACTERS_PER_WORD)

    def label(self, parts: list[Any]) -> list[Any]:
        return self.predictor.label_passages(parts)

    def join(self, item: Any, results: list[Any], with_rows: bool) -> dict[str, Any]:
        result = self.predictor.pipeline.regroup(item, results)
        if result.error:
            raise InputError(result.error)
        record = json_record(item, result)
        return record | {"rows": result.to_rows(item.get("id"))} if with_rows else record


def steps_of(predictor: Predictor) -> Steps:
    return (SentenceSteps if isinstance(predictor, FramesPredictor) else Steps)(predictor)
