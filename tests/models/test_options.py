"""Inputs beyond words, the mixture's control, and hooks that are overridden wrongly."""

from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.models.span import SpanModel
from tests.data import fixture
from tests.runs import Loaded, assert_same_predictions, run_metrics, scores, train

SHORT = {"trainer.num_epochs": 16}


def words_alone(sentence):
    return Sentence(sentence.words, tuple(map(Frame, sentence.predicates)))


def test_own_lemmas_and_tags_are_learnt_and_need_words_alone(tmp_path):
    features = {"model.word_features": {"lemma_rows": 64}}
    loaded = Loaded(train("transformer", tmp_path / "run", SHORT | features))
    gold = fixture("dependency/train.conll09")
    before = loaded.predict(list(map(words_alone, gold)))
    assert_same_predictions(loaded.forward(gold)["predictions"], before)
    for table in loaded.model.word_features.lemmas, loaded.model.word_features.tags:
        torch.nn.init.zeros_(table.weight)
        after = loaded.predict(gold)
        assert scores(after) != scores(before)
        before = after


def test_gold_lemmas_and_tags_come_from_the_columns(tmp_path):
    features = {"model.word_features": {"lemma_rows": 64, "gold": True}}
    loaded = Loaded(train("transformer", tmp_path / "run", SHORT | features))
    sentence = fixture("dependency/train.conll09")[0]
    for column in 2, 4:
        rows = [line.split("\t") for line in sentence.source.lines]
        lines = tuple("\t".join([*row[:column], "X", *row[column + 1 :]]) for row in rows)
        changed = replace(sentence, source=replace(sentence.source, lines=lines))
        assert scores(loaded.predict([changed])) != scores(loaded.predict([sentence]))
    with pytest.raises(ConfigurationError, match="no lemmas"):
        loaded.predict([words_alone(sentence)])


def test_the_distance_control_ignores_its_parser(tmp_path):
    archive = train("mixture", tmp_path / "run", SHORT | {"model.type": "srl_distance_mixture"})
    assert run_metrics(archive)["validation_parser_uas"] > 0
    loaded, sentences = Loaded(archive), fixture("dependency/train.conll09")
    before = scores(loaded.predict(sentences))
    torch.nn.init.normal_(loaded.model.parser.arc_weight)
    assert scores(loaded.predict(sentences)) == before
    torch.nn.init.normal_(loaded.model.mixture_weights.patterns)
    assert scores(loaded.predict(sentences)) != before


class Doubling:
    def syntax_features(self, batch, words):
        return [words, *super().syntax_features(batch, words)]


@pytest.mark.parametrize(
    ("bases", "cause"),
    [((SpanModel, Doubling), "List Doubling first"), ((Doubling, SpanModel), "announced 0")],
)
def test_hooks_that_cannot_work_are_refused(bases, cause, archive_of, monkeypatch):
    class Wrong(*bases):
        def __init__(self, vocab, **kwargs):
            super().__init__(vocab, **kwargs)

    monkeypatch.setitem(Model._registry[Model], "test_wrong_hooks", (Wrong, None))
    with pytest.raises(ConfigurationError, match=cause):
        model = Loaded(archive_of("span_baseline"), {"model.type": "test_wrong_hooks"})
        model.predict([Sentence(("Owls", "hunt"))])
