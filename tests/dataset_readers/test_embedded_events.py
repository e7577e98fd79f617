from dataclasses import replace

import pytest

from srl_plugins.corpus import Sentence, Tree, write_corpus
from srl_plugins.dataset_readers import embedded_events
from srl_plugins.dataset_readers.embedded_events import with_embedded_event
from srl_plugins.dataset_readers.span import JsonLinesReader
from tests.data import frame


def statement(verb="sold", tag="VBD", score=1.0):
    selling = frame(2, (0, 2, "ARG0"), (3, "ARG1"))
    return Sentence(
        ("The", "baker", verb, "bread", "."),
        (replace(selling, roleset="sell.01", factual_score=score),),
        labelled=True,
        tree=Tree((2, 3, 0, 3, 3), ("det", "nsubj", "root", "obj", "punct")),
        tags=("DT", "NN", tag, "NN", "."),
        rated=True,
    )


def summary(sentence):
    return [
        (
            own.roleset,
            own.factual_score,
            {a.role: " ".join(sentence.words[a.start : a.end]) for a in own.arguments},
        )
        for own in sentence.frames
    ]


def only(monkeypatch, table, words):
    chosen = [own for own in getattr(embedded_events, table) if own.words == words.split()]
    monkeypatch.setattr(embedded_events, table, chosen)


def test_a_past_action_becomes_an_infinitive(monkeypatch):
    only(monkeypatch, "_OF_INFINITIVES", "never failed to")
    made = with_embedded_event(statement())
    assert summary(made) == [
        ("fail.01", 0.0, {"ARG1": "The baker", "ARGM-NEG": "never", "ARG2": "to sell bread"}),
        ("sell.01", 0.95, {"ARG0": "The baker", "ARG1": "bread"}),
    ]
    assert made.tags == ("DT", "NN", "RB", "VBD", "TO", "VB", "NN", ".")
    relations = "det", "nsubj", "advmod", "root", "mark", "xcomp", "obj", "punct"
    assert made.tree == Tree((2, 4, 4, 0, 6, 4, 6, 4), relations)


def test_another_statement_becomes_a_clause(monkeypatch):
    only(monkeypatch, "_OF_CLAUSES", "denied that")
    monkeypatch.setattr(embedded_events, "_SPEAKERS", ["My sister"])
    monkeypatch.setattr(embedded_events, "_SHARE_AS_CLAUSES", 1)
    made = with_embedded_event(statement("sells", "VBZ"))
    assert summary(made) == [
        ("deny.01", 1.0, {"ARG0": "My sister", "ARG1": "that the baker sells bread"}),
        ("sell.01", 0.1, {"ARG0": "the baker", "ARG1": "bread"}),
    ]
    assert made.tree.heads == (2, 3, 0, 7, 6, 7, 3, 7, 3)


@pytest.mark.parametrize(
    "sentence",
    [
        statement(score=0.5),
        replace(statement(), rated=False),
        replace(statement(), tree=None),
        replace(statement(), words=("The", "baker", "sold", "bread", "?")),
        replace(statement(), tree=Tree((2, 3, 0, 3, 3), ("det", "nsubj", "root", "conj", "punct"))),
    ],
)
def test_only_a_plain_rated_fact_is_embedded(sentence):
    assert with_embedded_event(sentence) is None


def test_the_reader_adds_them_only_if_asked(tmp_path):
    write_corpus(path := tmp_path / "rated.jsonl", [statement()], "annotations")
    for asked, count in (False, 1), (True, 2):
        assert len(list(JsonLinesReader(embed_events=asked).usable_sentences(str(path)))) == count
