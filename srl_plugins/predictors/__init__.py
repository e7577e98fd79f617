"""The path from texts to typed results, and AllenNLP's predictors over it."""

from srl_plugins.predictors.inputs import InputError
from srl_plugins.predictors.json_predictor import FramesPredictor, VerbFramesPredictor
from srl_plugins.predictors.labeller import Labeller
from srl_plugins.results import (
    LabelledArgument,
    LabelledFrame,
    LabelledSentence,
    LabelledText,
)

__all__ = [
    "FramesPredictor",
    "InputError",
    "LabelledArgument",
    "LabelledFrame",
    "LabelledSentence",
    "LabelledText",
    "Labeller",
    "VerbFramesPredictor",
]
