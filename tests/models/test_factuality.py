"""Ratings of whether events happened: preparing, learning and scoring them."""

from dataclasses import replace

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import Frame, Sentence, read_corpus, write_corpus
from srl_plugins.metrics.factuality import FactualityMetric
from tests.data import FIXTURES, fixture
from tests.runs import Loaded, allennlp, evaluate, train

HEADER = "Split\tSentence.ID\tPred.Token\tHappened\tConfidence\tKeep\n"


def scored(*scores):
    frames = tuple(Frame(index, factual_score=score) for index, score in enumerate(scores))
    return [Sentence(("go",) * len(scores), frames)]


def test_ratings_are_means_of_the_kept_answers(tmp_path):
    answers = [
        *("1\t2\ttrue\t4\tTrue", "1\t2\tfalse\t2\tTrue", "1\t2\tfalse\t4\tFalse"),
        *("1\t1\tna\tna\tTrue", "2\t1\tfalse\t4\tTrue"),
    ]
    source = tmp_path / "it-happened_eng_ud1.2_07092017.tsv"
    source.write_text(HEADER + "".join(f"dev\ten-ud-dev.conllu {row}\n" for row in answers))
    with pytest.raises(ConfigurationError, match="srl-prepare ewt"):
        allennlp("srl-prepare", "factuality", tmp_path, "--from", source)
    for split in "train", "dev", "test":
        trees = (FIXTURES / "treebanks/ud-train.conllu").read_text()
        (tmp_path / f"en_ewt-ud-{split}.conllu").write_text(trees)
    allennlp("srl-prepare", "factuality", tmp_path, "--from", source)
    dev = list(read_corpus(tmp_path / "en_ewt-factuality-dev.jsonl"))
    found = [[(f.predicate, f.factual_score) for f in sentence.frames] for sentence in dev[:3]]
    assert found == [[(1, 0.625)], [(0, 0.0)], []]
    assert all(sentence.rated and not sentence.labelled for sentence in dev)


def test_an_undecided_rating_counts_for_r_alone_and_no_score_is_wrong():
    metric = FactualityMetric()
    metric(scored(0.9, 0.2, 0.8, None, 0.5, 0.1), scored(1.0, 0.0, 0.25, 1.0, 0.5, None))
    expected = {"factuality_accuracy": 0.5, "factuality_pearson": 0.255 / (0.308 * 0.8) ** 0.5}
    assert metric.get_metric(reset=True) == pytest.approx(expected)


def test_the_head_learns_the_ratings_and_which_predicates_have_none(tmp_path):
    def rating(sentence, frame):
        return {0: None, 1: 0.0, 2: 1.0}[len(sentence.words[frame.predicate]) % 3]

    corpus = fixture("span/train.conll05")
    due = [[rating(sentence, frame) for frame in sentence.frames] for sentence in corpus]
    rated = []
    for sentence, scores in zip(corpus, due, strict=True):
        pairs = zip(sentence.predicates, scores, strict=True)
        frames = tuple(Frame(at, factual_score=score) for at, score in pairs if score is not None)
        rated.append(Sentence(sentence.words, frames, partial=True, rated=True))
    write_corpus(ratings := tmp_path / "ratings.jsonl", rated, "annotations")
    options = {"model.factuality": {}, "dataset_reader.factuality": ratings}
    options |= {"trainer.validation_metric": "-loss", "validation_data_path": None}
    archive = train("span_baseline", tmp_path / "run", options)

    assert evaluate(archive, ratings)["factuality_accuracy"] == 1
    results = Loaded(archive).predict([replace(s, labelled=False) for s in corpus])
    scores = [[frame.factual_score for frame in sentence.frames] for sentence in results]
    assert [[score and round(score) for score in row] for row in scores] == due
