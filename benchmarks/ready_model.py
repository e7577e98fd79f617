"""The scores on the ready models' card.

`SRL_MASC` is the folder of `masc-SPLIT.conll05` and `masc-SPLIT.ids`. `SRL_SPLITS` can be `dev`
alone, for tuning. Factuality is scored if its ratings lie beside EWT.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from allennlp.models import load_archive
from tqdm import tqdm

from benchmarks.inputs import text_and_word_spans
from benchmarks.setting import RECIPES, Setting
from srl_plugins import analysis
from srl_plugins.corpus import Frame, Sentence
from srl_plugins.corpus.files import corpus_files, read_text
from srl_plugins.corpus.formats.syntax_columns import tags, word_class
from srl_plugins.corpus.verb_forms import verb_form
from srl_plugins.dataset_readers import read_location
from srl_plugins.metrics.factuality import FactualityMetric
from srl_plugins.models import predict_sentences
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.reports.rendering import Table, percent
from srl_plugins.scoring.counts import Counts, ratio
from srl_plugins.text.segmentation import Segmenter

_SURE = 0.9
_LEAST_PREDICATES = 150

Figures = dict[str, float]


def scores(setting: Setting) -> Iterator[Table]:
    for name in setting.models:
        if name not in RECIPES:
            yield from _scores_of(name, setting)


def _scores_of(name: str, setting: Setting) -> Iterator[Table]:
    masc = os.environ.get("SRL_MASC")
    archive: Any = load_archive(name, cuda_device=setting.cuda_device)

    def label(sentences: Sequence[Sentence]) -> list[Sentence]:
        reader = archive.validation_dataset_reader
        return list(filter(None, predict_sentences(archive.model.eval(), reader, sentences)))

    columns: dict[str, Figures] = {}
    genres: dict[str, tuple[list[Sentence], list[Sentence]]] = defaultdict(lambda: ([], []))
    for split in tqdm(os.environ.get("SRL_SPLITS", "dev test").split(), name):
        gold = setting.sentences(spans=True, split=split)
        trees = list(read_location(setting.treebank(split)))
        given, found = label(gold), label([Sentence(own.words) for own in gold])
        columns[f"EWT {split}"] = {
            **_given_predicates(gold, given),
            **_own_predicates(gold, found),
            **_against_trees(gold, given, trees),
            "F1 of words, from raw text": _word_counts(trees).f1,
        }
        folder = corpus_files(setting.location(True, split))[0].parent
        if (ratings := Path(folder, f"en_ewt-factuality-{split}.jsonl")).exists():
            pipeline = Pipeline(archive.model, archive.validation_dataset_reader)
            columns[f"EWT {split}"] |= _factuality(pipeline, ratings)
        if masc:
            gold = list(read_location(f"{masc}/masc-{split}.conll05"))
            columns[f"MASC {split}"] = _given_predicates(gold, given := label(gold))
            genres.clear()
            ids = read_text(corpus_files(f"{masc}/masc-{split}.ids")[0]).splitlines()
            for line, due, own in zip(ids, gold, given, strict=True):
                genres[line.split()[-1]][0].append(due)
                genres[line.split()[-1]][1].append(own)
    names = dict.fromkeys(key for column in columns.values() for key in column)
    rows = [[key, *(percent(column.get(key)) for column in columns.values())] for key in names]
    yield Table(f"Scores of {name}", ["", *columns], rows)
    yield Table(
        f"MASC {split} by genre", ["", "predicates", "F1", "rolesets"], list(_genre_rows(genres))
    )


def _factuality(pipeline: Pipeline, ratings: Path) -> Figures:
    """Of the scores that users get, in which the rules overrule the model."""
    rated, metric = [s for s in read_location(str(ratings)) if s.frames], FactualityMetric()
    results = pipeline.run({"tokens": s.words, "predicates": s.predicates} for s in rated)
    for gold, result in zip(rated, results, strict=True):
        frames = (Frame(own.index, factual_score=own.factual_score) for own in result.frames)
        metric.add(Sentence(gold.words, tuple(frames)), gold)
    return metric.summary()


def _genre_rows(genres: dict[str, tuple[list[Sentence], list[Sentence]]]) -> Iterator[list[object]]:
    for genre, (gold, given) in sorted(genres.items()):
        if (count := sum(len(own.predicates) for own in gold)) >= _LEAST_PREDICATES:
            f1, rolesets, *_ = _given_predicates(gold, given).values()
            yield [genre, count, percent(f1), percent(rolesets)]


def _pairs(gold: Sequence[Sentence], system: Sequence[Sentence]) -> list[tuple[Frame, Frame]]:
    sentences = zip(gold, system, strict=True)
    return [p for g, s in sentences for p in zip(g.frames or (), s.frames or (), strict=True)]


def _share(flags: Sequence[bool]) -> float:
    return ratio(sum(flags), len(flags))


def _given_predicates(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Figures:
    result, pairs = analysis.score(gold, system), _pairs(gold, system)
    arguments = [(a.score, a in due.arguments) for due, own in pairs for a in own.arguments]
    frames = [
        (min([own.roleset_score or 1.0, *(a.score for a in own.arguments)]), due == own)
        for due, own in pairs
    ]
    return {
        "F1 of arguments, with given predicates": result["f1"],
        "rolesets right": _share([due.roleset == own.roleset for due, own in pairs if due.roleset]),
        "frames entirely right": _share([right for _, right in frames]),
        **{
            f"F1 of {role}": result["roles"][role]["f1"]
            for role in ("ARG0", "ARG1", "ARG2", "ARG3")
        },
        "F1 from nine words away": list(result["distances"].values())[-1]["f1"],
        f"arguments that score over {_SURE}": _share([score > _SURE for score, _ in arguments]),
        "of those arguments, right": _share([right for score, right in arguments if score > _SURE]),
        f"frames whose every score is over {_SURE}": _share([score > _SURE for score, _ in frames]),
        "of those frames, entirely right": _share([ok for score, ok in frames if score > _SURE]),
    }


def _own_predicates(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Figures:
    counts = Counts()
    for due, own in zip(gold, system, strict=True):
        counts += Counts.of_sets(set(own.predicates), set(due.predicates))
    return {
        "F1 of arguments, with its own predicates": analysis.score(gold, system)["f1"],
        "F1 of its own predicates": counts.f1,
    }


def _against_trees(
    gold: Sequence[Sentence], system: Sequence[Sentence], treebank: Sequence[Sentence]
) -> Figures:
    """A head is right if its span is, and if in the gold tree it hangs on a word outside that."""
    trees = {own.words: own.checked_tree() for own in treebank}
    heads, voices, auxiliaries = [], [], []
    for due, own in zip(gold, system, strict=True):
        tree, known = trees[due.words], tags(due)
        for true, frame in _pairs([due], [own]):
            heads += [
                not a.start < tree.heads[a.head] <= a.end
                for a in frame.arguments
                if a in true.arguments and a.head is not None
            ]
            if word_class(known[frame.predicate] or "") == "verb":
                form = verb_form(frame.predicate, tree, known)
                voices.append(bool(frame.form) and (form == "passive") == (frame.form == "passive"))
                auxiliaries.append(
                    bool(frame.form) and (form == "auxiliary") == (frame.form == "auxiliary")
                )
    found = {"head words": heads, "voices": voices, "auxiliary flags": auxiliaries}
    return {f"{name} as in the gold tree": _share(own) for name, own in found.items() if any(own)}


def _word_counts(treebank: Sequence[Sentence]) -> Counts:
    """A word is right if both of its ends are the treebank's."""
    segmenter, counts = Segmenter("en"), Counts()
    for sentence in treebank:
        text, spans = text_and_word_spans(sentence)
        counts += Counts.of_sets(set(segmenter.words(text)), set(spans))
    return counts
