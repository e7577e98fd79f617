"""Sentences to show, from whatever a user has: a corpus, predictions, inputs or plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from allennlp.common import Tqdm

from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.models.dependency import DistanceMixtureModel, MixtureModel
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.frames import FramesPredictor
from srl_plugins.predictors.inputs import load_line
from srl_plugins.predictors.results import LabelledSentence

_INPUT_KEYS = {"sentence", "tokens", "text"}
_LONGEST_PATH = 50


def text_inputs(text: str) -> list[Any]:
    """`allennlp predict`'s JSON lines, if the text starts with one; otherwise one document."""
    lines = [line for line in text.split("\n") if line.strip()]
    first = load_line(lines[0]) if lines else None
    if isinstance(first, dict) and _INPUT_KEYS & set(first):
        return list(map(load_line, lines))
    return [{"text": text}]


def label_inputs(predictor: FramesPredictor, inputs: Iterable[Any]) -> list[Sentence]:
    sentences = []
    counted = Tqdm.tqdm(inputs, "Labelling", delay=2)
    batches = map(predictor.predict_batch_json, input_batches(counted, predictor.stream_batch_size))
    for number, record in enumerate((own for batch in batches for own in batch), start=1):
        if "error" in record:
            raise CorpusError(f"Input {number} cannot be labelled. {record['error']}")
        parts = record.get("sentences", [record])
        sentences += [LabelledSentence.from_json(part).to_sentence() for part in parts]
    return sentences


def with_trees(predictor: FramesPredictor, sentences: Sequence[Sentence]) -> list[Sentence]:
    """With the model's own best tree, if it learnt to parse."""
    model, reader = predictor._srl_model, predictor._reader
    if model.needs_tree:
        return list(sentences)
    asked = [Sentence(sentence.words, ()) for sentence in sentences]
    parsed = predict_sentences(model, reader, asked, teaches=True)
    return [
        replace(s, tree=own.tree if own else None) for s, own in zip(sentences, parsed, strict=True)
    ]


def components(predictor: FramesPredictor) -> dict[tuple[int, int], int]:
    """A mixture's likeliest component for each hop pattern; empty for another model."""
    model = predictor._srl_model
    if not isinstance(model, MixtureModel) or isinstance(model, DistanceMixtureModel):
        return {}
    table = model.component_table(_LONGEST_PATH, _LONGEST_PATH)
    return {(row["up"], row["down"]): row["component"] for row in table}


def label_corpus(predictor: FramesPredictor, corpus: Sequence[Sentence]) -> list[Sentence]:
    """Its words and, where it marks them, its predicates are given to the model."""
    inputs = [
        {"tokens": s.words, "predicates": None if s.frames is None else s.predicates}
        for s in corpus
    ]
    labelled = label_inputs(predictor, inputs)
    return [replace(own, source=s.source) for own, s in zip(labelled, corpus, strict=True)]
