"""What a model adds to its frames for a student, or for its partners in an ensemble."""

from dataclasses import replace
from typing import TYPE_CHECKING

from srl_plugins.corpus.sentence import Beliefs

if TYPE_CHECKING:
    from srl_plugins.models.base import Batch, SentenceModel

# Less likely spans and rolesets are left out of the beliefs.
LEAST_BELIEF = 0.02


def add_beliefs(batch: "Batch") -> None:
    """Gives each predicted frame its likely arguments and rolesets, with their probabilities."""
    if (encoded := batch.encoded) is None or encoded.roleset_scores is None:
        return  # a parser has no frames
    places = {pair: place for place, pair in enumerate(encoded.predicates.pairs())}
    rolesets = encoded.roleset_scores.beliefs(LEAST_BELIEF)
    for row, sentence in enumerate(batch.predictions):
        frames = []
        for frame in sentence.frames or ():
            place = places[row, frame.predicate]
            arguments = tuple(encoded.beliefs[place]) if encoded.beliefs else frame.arguments
            frames.append(replace(frame, beliefs=Beliefs(arguments, rolesets[place])))
        batch.predictions[row] = replace(sentence, frames=tuple(frames))


def add_tags(model: "SentenceModel", batch: "Batch") -> None:
    """Gives each predicted sentence its parts of speech, if the model has a tagger."""
    if batch.encoded is not None and (tagger := getattr(model, "tagger", None)) is not None:
        pairs = zip(
            batch.predictions, tagger.best_tags(batch.encoded.states, batch.mask), strict=True
        )
        batch.predictions = [replace(sentence, tags=tags) for sentence, tags in pairs]
