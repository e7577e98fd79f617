"""From JSON lines to frames."""

from srl_plugins.predictors.frames import FramesPredictor
from srl_plugins.predictors.inputs import InputError
from srl_plugins.predictors.labeller import Labeller
from srl_plugins.predictors.results import (
    LabelledArgument,
    LabelledFrame,
    LabelledSentence,
    LabelledText,
)
from srl_plugins.predictors.verbs import VerbFramesPredictor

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
