"""`srl://en-large`, where its encoder is at hand. No test downloads it."""

import csv

import pytest
import spacy
from allennlp.common.checks import ConfigurationError

import srl_plugins
from srl_plugins.archive.ready_models import ENCODERS
from tests.runs import allennlp

LARGE = "srl://en-large"
PLAN = "The council sold the harbour. The council plans to rebuild the pier."


@pytest.fixture
def encoder_at_hand():
    try:
        ENCODERS["en-large"][0].folder()
    except ConfigurationError:
        pytest.skip("roberta-large is not in the Hugging Face cache")


def test_offline_and_without_its_encoder_it_says_what_to_fetch(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(ConfigurationError, match="hf download FacebookAI/roberta-large"):
        srl_plugins.load(LARGE)


@pytest.mark.slow
def test_a_table_keeps_only_what_happened(encoder_at_hand, tmp_path):
    (text := tmp_path / "a.txt").write_text(PLAN)
    output = tmp_path / "events.csv"
    allennlp("srl-label", text, "--model", LARGE, "--factual-only", "--output-file", output)
    with output.open(encoding="utf-8-sig") as file:
        assert {row["predicate"] for row in csv.DictReader(file)} == {"sold", "plans"}


@pytest.mark.slow
def test_it_is_a_spacy_component(encoder_at_hand):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"archive": LARGE})
    facts = {frame.predicate.text: frame.factual for frame in nlp(PLAN)._.srl_frames}
    assert (facts["sold"], facts["rebuild"]) == (True, False)
