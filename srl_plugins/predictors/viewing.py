"""Sentences to show, from whatever a user has: a corpus, predictions, inputs or plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from allennlp.common import Tqdm

from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.models.dependency import DistanceMixtureModel, MixtureModel
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.inputs import load_line
from srl_plugins.predictors.pipeline import Pipeline

_INPUT_KEYS = {"sentence", "tokens", "text"}
_LONGEST_PATH = 50


def text_inputs(text: str) -> list[Any]:
    """`allennlp predict`'s JSON lines, if the text starts with one; otherwise one document."""
    lines = [line for line in text.split("\n") if line.strip()]
    first = load_line(lines[0]) if lines else None
    if isinstance(first, dict) and _INPUT_KEYS & set(first):
        return list(map(load_line, lines))
    return [{"text": text}]


def label_inputs(pipeline: Pipeline, inputs: Iterable[Any]) -> list[Sentence]:
    sentences = []
    counted = Tqdm.tqdm(inputs, "Labelling", delay=2)
    batches = map(pipeline.run, input_batches(counted, pipeline.batch_size))
    for number, result in enumerate(chain.from_iterable(batches), start=1):
        if result.error:
            raise CorpusError(f"Input {number} cannot be labelled. {result.error}")
        sentences += [sentence.to_sentence() for sentence in result.sentences]
    return sentences


def with_trees(pipeline: Pipeline, sentences: Sequence[Sentence]) -> list[Sentence]:
    """With the model's own best tree, if it learnt to parse."""
    model, reader = pipeline.model, pipeline.reader
    if model.needs_tree:
        return list(sentences)
    asked = [Sentence(sentence.words, ()) for sentence in sentences]
    parsed = predict_sentences(model, reader, asked, teaches=True)
    return [
        replace(s, tree=own.tree if own else None) for s, own in zip(sentences, parsed, strict=True)
    ]


def components(pipeline: Pipeline) -> dict[tuple[int, int], int]:
    """A mixture's likeliest component for each hop pattern; empty for another model."""
    model = pipeline.model
    if not isinstance(model, MixtureModel) or isinstance(model, DistanceMixtureModel):
        return {}
    table = model.component_table(_LONGEST_PATH, _LONGEST_PATH)
    return {(row["up"], row["down"]): row["component"] for row in table}


def label_corpus(pipeline: Pipeline, corpus: Sequence[Sentence]) -> list[Sentence]:
    """Its words and, where it marks them, its predicates are given to the model."""
    inputs = [
        {"tokens": s.words, "predicates": None if s.frames is None else s.predicates}
        for s in corpus
    ]
    labelled = label_inputs(pipeline, inputs)
    return [replace(own, source=s.source) for own, s in zip(labelled, corpus, strict=True)]
