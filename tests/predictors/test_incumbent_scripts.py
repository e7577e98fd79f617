"""What scripts for allennlp-models' predictor call, and verbs alone, with the ready model."""

import copy

import pytest
from allennlp.data.tokenizers import WhitespaceTokenizer
from allennlp.predictors import Predictor
from spacy.tokens import Doc
from spacy.vocab import Vocab

from srl_plugins.predictors import FramesPredictor, Labeller

WALK = "She did not take a walk."


@pytest.fixture(scope="module")
def predictor():
    return Predictor.from_path("srl://en")


def roles(verb):
    return {argument["role"]: argument["text"] for argument in verb["arguments"]}


def test_instances_of_tagged_tokens(predictor):
    doc = Doc(Vocab(), ["She", "took", "a", "walk"], pos=["PRON", "VERB", "DET", "NOUN"])
    record = predictor.predict_instances(predictor.tokens_to_instances(doc))
    (verb,) = record["verbs"]
    assert verb["tags"] == ["B-ARG0", "B-V", "O", "B-ARGM-PRR"]
    assert predictor.make_srl_string(record["words"], verb["tags"]) == verb["description"]
    assert predictor.predict_instances([]) == {"words": [], "verbs": []}


def test_instances_of_a_sentence(predictor):
    instances = predictor._sentence_to_srl_instances({"sentence": "His approval surprised us."})
    assert [verb["verb"] for verb in predictor.predict_instances(instances)["verbs"]] == [
        "surprised"
    ]


def test_an_assigned_tokenizer_splits_the_sentences(predictor):
    predictor, text = copy.copy(predictor), "A well-fed cat can't sleep."
    with pytest.raises(AttributeError, match="predict_tokenized"):
        predictor._tokenizer.spacy.tokenizer = None
    predictor._tokenizer = WhitespaceTokenizer()
    good, bad = predictor.predict_batch_json([{"id": 1, "sentence": text}, {"sentence": 7}])
    assert predictor.predict(text)["words"] == good["words"] == text.split()
    assert good["id"] == 1 and "must be a string" in bad["error"]


def test_a_light_verb_keeps_its_agent_and_negation(predictor):
    verbs_only = FramesPredictor(predictor._model, predictor._dataset_reader, verbs_only=True)
    _did, take = verbs_only.predict(WALK)["verbs"]
    assert roles(take) == {"ARG0": "She", "ARGM-NEG": "not", "ARGM-PRR": "walk"}
    assert take["negated"]
    assert verbs_only.predict("She might take a walk.")["verbs"][0]["modal"] == "might"
    _did, row = Labeller(predictor)(WALK).to_rows(wide=True, verbs_only=True)
    assert (row["predicate"], row["ARG0"], row["negated"]) == ("take", "She", True)
