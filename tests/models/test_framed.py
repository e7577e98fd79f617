"""The span model with frame files, head words and voice, and its losses on partial labels."""

from dataclasses import replace

import pytest
import torch

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.sentence import Beliefs
from srl_plugins.structures.spans import span_heads
from tests.data import fixture, frame
from tests.runs import Loaded


@pytest.fixture
def loaded(archive_of):
    return Loaded(archive_of("span_framed"))


def losses(loaded, sentence):
    with torch.no_grad():
        model, tensors = loaded.model, loaded.tensors([sentence])
        batch = model._pass(model.annotate_batch, tensors["tokens"], [sentence], supervised=True)
    return {name: loss.item() for name, loss in batch.losses.items()}


def test_what_a_frame_says(predictor_of):
    (verb,) = predictor_of("span_framed").predict("A sailor picked up crate # 4.")["verbs"]
    assert verb["description"] == "[ARG0: A sailor] [V: picked up] [ARG1: crate # 4] ."
    assert (verb["roleset"], verb["roleset_known"], verb["voice"]) == ("pick_up.04", True, "active")
    assert 0.5 < verb["roleset_score"] <= 1
    assert [(a["head"], a["head_index"]) for a in verb["arguments"]] == [
        ("sailor", 1),
        ("crate", 4),
    ]
    has, left = predictor_of("span_framed").predict("Noor has left.")["verbs"]
    assert (has["auxiliary"], left["auxiliary"]) == (True, False)


@pytest.mark.parametrize(
    ("word", "roleset", "known"),
    [("fined", "fine.01", True), ("picked", "pick.01", True), ("zorp", "zorp.01", False)],
)
def test_rolesets_that_training_never_saw(word, roleset, known, predictor_of):
    inputs = {"tokens": ["Tom", word, "Lea"], "predicates": [1]}
    (verb,) = predictor_of("span_framed").predict_json(inputs)["verbs"]
    assert (verb["roleset"], verb["roleset_known"]) == (roleset, known)


def test_an_examples_other_words_are_not_taken_for_non_predicates(loaded):
    (whole,) = (s for s in fixture("span/train.conll05") if s.words[0] == "Lea")
    one = replace(whole, frames=whole.frames[:1])
    assert losses(loaded, one)["predicate"] > 0.2
    partial = losses(loaded, replace(one, partial=True))
    assert (partial["predicate"] < 0.05, partial["span"]) == (True, 0)


def test_beliefs_weigh_the_losses_of_their_alternatives(loaded):
    def role_loss(*shares):
        believed = tuple(Argument(0, 1, role, share) for role, share in shares)
        own = replace(frame(1, (0, shares[0][0]), roleset="sing.01"), beliefs=Beliefs(believed))
        own = own if shares[0][1] else replace(own, beliefs=None)
        return losses(loaded, Sentence(("Birds", "sing"), (own,), labelled=True))["role"]

    agent, patient = role_loss(("ARG0", 0)), role_loss(("ARG1", 0))
    assert role_loss(("ARG1", 1.0)) == pytest.approx(patient)
    assert role_loss(("ARG0", 0.75), ("ARG1", 0.25)) == pytest.approx(0.75 * agent + 0.25 * patient)


def test_spans_of_any_width_are_candidates_with_the_same_scores_in_training(loaded):
    scorer, mask = loaded.model.span_scorer, torch.ones(1, 70, dtype=torch.bool)
    states = torch.randn(1, 70, loaded.model.encoder.get_output_dim())
    spans, scores = scorer.candidates(states, mask)
    assert (spans.last - spans.first).max() == 69
    assert torch.allclose(scores, scorer.train().candidates(states, mask)[1], atol=1e-3)


def test_numbered_roles_can_be_limited_to_the_defined_ones(archive_of):
    words = ("Owls", "hunt", "mice", "in", "the", "garden", ".")
    found = []
    for limited in False, True:
        overrides = {"model.role_definitions.defined_only": limited}
        model = Loaded(archive_of("span_framed"), overrides)
        model.model.span_scorer.role_top[-1].bias.data[model.model.label_ids["ARG2"] - 1] += 50
        (result,) = model.predict([Sentence(words, (Frame(1),))])
        found.append("ARG2" in {argument.role for argument in result.frames[0].arguments})
    assert found == [True, False]


def test_a_head_hangs_outside_its_span():
    arcs = torch.eye(4)[torch.tensor([[1, 2, 2, 2]])]
    spans = torch.tensor([[0, 0, 2], [0, 0, 4], [0, 3, 4]])
    assert span_heads(arcs, spans, torch.ones(1, 4, dtype=torch.bool)).tolist() == [1, 2, 3]
