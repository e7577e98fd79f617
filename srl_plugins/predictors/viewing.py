"""Sentences to show, from whatever a user has: a corpus, predictions, inputs or plain text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from allennlp.common import Tqdm

from srl_plugins.analysis.alignment import Aligned, align
from srl_plugins.corpus import Frame, Sentence
from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats import predictions
from srl_plugins.corpus.roles import long_role
from srl_plugins.models.dependency import DistanceMixtureModel, MixtureModel
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.inputs import UnreadableLine, load_line
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.reports.shown_sentence import ShownSentence, as_shown, shown_sentences
from srl_plugins.results import LabelledSentence

_INPUT_KEYS = {"sentence", "tokens", "text"}
_LONGEST_PATH = 50


def text_inputs(text: str) -> list[Any]:
    """`allennlp predict`'s JSON lines, if most lines look so; otherwise one document."""
    lines = [line for line in text.split("\n") if line.strip()]
    inputs = list(map(load_line, lines))
    if 2 * sum(line.lstrip().startswith("{") for line in lines) >= len(lines) and any(
        isinstance(item, dict) and _INPUT_KEYS & set(item) for item in inputs
    ):
        return inputs
    return [{"text": text}]


def are_predictions(text: str) -> bool:
    first = load_line(text.lstrip().partition("\n")[0])
    if not isinstance(first, dict):
        return False
    parts = first.get("sentences")
    is_document = isinstance(parts, list) and all(isinstance(part, dict) for part in parts)
    return is_document or {"words", "verbs"} <= set(first)


def stored_predictions(text: str, path: str) -> Iterator[ShownSentence]:
    """The sentences of `allennlp predict`'s output, with their scores, spacing and failures."""
    for number, line in enumerate(text.split("\n"), start=1):
        match load_line(line) if line.strip() else {"sentences": []}:
            case UnreadableLine() as unread:
                raise Block(path, number, (line,)).error(0, f"not JSON ({unread['cause']})")
            case {"error": error} as record:
                yield _failed(error, f"Line {number}{_id_of(record)}")
            case {"sentences": list(parts)} as record:
                name = f"A sentence of line {number}{_id_of(record)}"
                for part in parts:
                    if isinstance(part, dict) and "error" in part:
                        yield _failed(part["error"], name)
                    else:
                        yield _stored_sentence(Block(path, number, (json.dumps(part),)))
            case _:
                yield _stored_sentence(Block(path, number, (line,)))


def _failed(error: Any, name: str) -> ShownSentence:
    return as_shown(LabelledSentence((), (), error=str(error)), name)


def _id_of(item: Any) -> str:
    return f" (id {item['id']})" if isinstance(item, dict) and "id" in item else ""


def _stored_sentence(line: Block) -> ShownSentence:
    """The corpus reader checks it. A record that is corrected or another tool's may lack scores."""
    (checked,) = predictions.parse(line)
    try:
        shown = as_shown(LabelledSentence.from_json(load_line(line.lines[0])))
    except (KeyError, TypeError):
        return as_shown(checked)
    for frame in shown.frames or ():
        scores = frame.score, frame.roleset_score or 0, *(a.score for a in frame.arguments)
        if not all(isinstance(score, int | float) for score in scores):
            raise line.error(0, f"a score of {shown.words[frame.predicate]!r} is not a number")
    scored = {frame.predicate: frame for frame in shown.frames or ()}
    frames = tuple(_scored(frame, scored[frame.predicate]) for frame in checked.frames or ())
    return replace(shown, frames=frames, source=checked.source)


def _scored(checked: Frame, scored: Frame) -> Frame:
    """An argument that a user has corrected keeps no score of the model's."""
    scores = {(a.start, a.end, long_role(a.role)): a.score for a in scored.arguments}
    arguments = (
        replace(a, score=scores.get((a.start, a.end, a.role), 1.0)) for a in checked.arguments
    )
    return replace(scored, arguments=tuple(arguments))


def label_inputs(pipeline: Pipeline, inputs: Iterable[Any]) -> list[ShownSentence]:
    """An input that cannot be labelled gives a sentence with an `error`."""
    inputs, sentences = list(inputs), list[ShownSentence]()
    counted = Tqdm.tqdm(inputs, "Labelling", delay=2)
    batches = input_batches(counted, pipeline.batch_size)
    results = chain.from_iterable(pipeline.run(batch, warn=False) for batch in batches)
    for number, (item, result) in enumerate(zip(inputs, results, strict=True), start=1):
        name = f"input {number}{_id_of(item)}" if len(inputs) > 1 else "the text"
        sentences += shown_sentences(result, name)
    return sentences


def with_trees(pipeline: Pipeline, sentences: Sequence[Sentence]) -> list[Sentence]:
    """With the model's own best tree, if it learnt to parse."""
    model, reader = pipeline.model, pipeline.reader
    if model.needs_tree:
        return list(sentences)
    asked = [Sentence(() if as_shown(s).error else s.words, ()) for s in sentences]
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
    return [
        replace(
            labelled,
            words=given.words,
            source=given.source,
            gaps=given.gaps,
            error=given.error or labelled.error,
        )
        for labelled, given in zip(
            label_inputs(pipeline, inputs), map(as_shown, corpus), strict=True
        )
    ]


def aligned(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Aligned:
    """As `align`, but a sentence that failed, and so has no words, takes the other side's."""
    if len(gold) != len(system):
        return align(gold, system)
    pairs = list(zip(gold, system, strict=True))
    return align([_worded(*pair) for pair in pairs], [_worded(*pair[::-1]) for pair in pairs])


def _worded(sentence: Sentence, other: Sentence) -> Sentence:
    has_failed = isinstance(sentence, ShownSentence) and sentence.error
    return replace(sentence, words=other.words) if has_failed else sentence
