"""The counts of each lemma's roles, as terms of the role scores."""

import shutil
from math import log

import pytest
import torch
from allennlp.models import load_archive

from srl_plugins.corpus import write_corpus
from srl_plugins.models import predict_sentences
from srl_plugins.modules.heads.role_prior import RolePrior
from tests.data import FIXTURES, fixture, frame, sentence
from tests.runs import train

ROLES = ["ARG0", "ARG1", "ARGM-TMP", "ARG4"]


@pytest.fixture
def corpus(tmp_path):
    sold = frame(1, (0, "ARG0"), (2, "ARG1"), (3, "ARGM-TMP"), roleset="vender.a3")
    fell = frame(1, (0, "ARG1"), roleset="caer.b1")
    write_corpus(
        path := tmp_path / "train.jsonl",
        [sentence(4, own) for own in (sold, fell, fell, fell)],
        "annotations",
    )
    return str(path)


def test_a_term_compares_a_lemmas_count_with_the_expected_one(corpus):
    terms = RolePrior(ROLES, corpus, weight=2, smoothing=1)(["vender.b2", "caer.b1", "ir.b1", None])
    # A quarter of the frames have ARG0, and all have ARG1.
    of_agent = [2 * log(2 / 1.25), 2 * log(1 / 1.75), 0, 0]
    torch.testing.assert_close(terms, torch.tensor([[[term, 0, 0, 0]] for term in of_agent]))


def test_a_term_has_a_limit(corpus):
    terms = RolePrior(ROLES, corpus, weight=100, limit=3)(["vender.a3", "caer.b1"])
    assert terms[:, 0, 0].tolist() == [3, -3]


def test_the_archive_holds_the_counts_and_prediction_adds_them(tmp_path):
    source = shutil.copyfile(FIXTURES / "span/train.conll05", tmp_path / "train.conll05")
    options = {"model.role_prior": {"corpus": str(source)}, "trainer.num_epochs": 1}
    path = train("span_baseline", tmp_path / "run", options)
    source.unlink()
    archive = load_archive(path)
    model, gold = archive.model.eval(), fixture("span/train.conll05")
    assert model.role_prior.terms.any()
    model.role_prior.terms[:, model.labels.index("ARG1") - 1] = 1e3
    found = predict_sentences(model, archive.validation_dataset_reader, gold)
    assert {a.role for s in found for f in s.frames for a in f.arguments} == {"ARG1"}
