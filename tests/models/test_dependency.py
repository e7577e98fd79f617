from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import Tree, write_corpus
from tests.data import FIXTURES, fixture, frame
from tests.runs import Loaded, evaluate, run_metrics, scores, train, weights

TRAIN = FIXTURES / "dependency/train.conll09"
SENTENCES = fixture("dependency/train.conll09")


def with_chain_parse(sentence):
    chain = Tree(tuple(range(len(sentence.words))), sentence.tree.relations)
    return replace(sentence, outside_tree=chain)


def reached_weights(loaded, loss):
    """The names of the weights that one of a training batch's losses has a gradient for."""
    model = loaded.model.train()
    model._pass(model.annotate_batch, **loaded.tensors(SENTENCES), supervised=True).losses[
        loss
    ].backward()
    return {name for name, p in model.named_parameters() if p.grad is not None and p.grad.any()}


@pytest.mark.parametrize("method", ["mixture", "lisa", "path_lstm", "pruning"])
def test_no_role_gradient_reaches_the_parser(method, archive_of):
    reached = {name.split(".")[0] for name in reached_weights(Loaded(archive_of(method)), "role")}
    assert "encoder" in reached
    assert "parser" not in reached


def test_an_option_lets_it_through(archive_of):
    loaded = Loaded(archive_of("mixture"), {"model.backpropagate_to_parser": True})
    assert "parser.arc_weight" in reached_weights(loaded, "role")


@pytest.mark.parametrize(
    ("loss", "module"), [("predicate", "predicate_finder"), ("roleset", "roleset_chooser")]
)
def test_a_detached_task_reaches_no_shared_weight(loss, module, archive_of):
    loaded = Loaded(archive_of("mixture"), {f"model.{module}.detach": True})
    assert {name.split(".")[0] for name in reached_weights(loaded, loss)} == {module}


@pytest.mark.parametrize("objective", ["elbo", "renormalised"])
def test_one_component_gives_the_multitask_loss(objective, trained, tmp_path):
    options = {"model.components": 1, "model.objective": objective, "trainer.num_epochs": 1}
    mixture = Loaded(train("mixture", tmp_path / "run", options))
    shared = weights(trained("multitask"))
    assert not mixture.model.load_state_dict(shared, strict=False).unexpected_keys
    unseen = fixture("dependency/dev.conll09")
    expected = Loaded(trained("multitask")).forward(unseen)["loss"]
    torch.testing.assert_close(mixture.forward(unseen)["loss"], expected)


def test_the_mixture_reports_its_components(trained):
    metrics = run_metrics(trained("mixture"))
    assert sum(metrics[f"training_component_{c}_usage"] for c in range(5)) == pytest.approx(1)


def test_inference_by_the_marginal_changes_the_scores(archive_of):
    by_objective, by_marginal = (
        scores(Loaded(archive_of("mixture"), {"model.inference": rule}).predict(SENTENCES))
        for rule in ("objective", "marginal")
    )
    assert by_objective != by_marginal


def test_a_loss_that_is_not_finite_stops_training(archive_of):
    loaded = Loaded(archive_of("mixture"))
    loaded.model.role_classifier.weight.data.fill_(torch.nan)
    with pytest.raises(FloatingPointError, match=r"role nan.*train\.conll09, line 1"):
        loaded.forward(SENTENCES)


@pytest.mark.parametrize("objective", ["elbo", "renormalised"])
def test_the_mixture_overfits_a_czech_like_corpus(objective, tmp_path):
    corpus = FIXTURES / "dependency/czech-like.conll09"
    options = {"train_data_path": corpus, "validation_data_path": corpus, "model.language": "cs"}
    options |= {"model.objective": objective, "trainer.num_epochs": 60}
    metrics = run_metrics(train("mixture", tmp_path / "run", options))
    assert metrics["best_validation_semantic_f1"] == 1


@pytest.mark.parametrize("method", ["lisa", "path_lstm", "mixture"])
def test_an_outside_parse_counts_only_if_asked_for(method, archive_of):
    chained = list(map(with_chain_parse, SENTENCES))
    own = Loaded(archive_of(method))
    assert scores(own.predict(chained)) == scores(own.predict(SENTENCES))
    outside = Loaded(archive_of(method), {"model.tree_source": "outside"})
    assert scores(outside.predict(chained)) != scores(outside.predict(SENTENCES))
    gold = Loaded(archive_of(method), {"model.tree_source": "gold"})
    assert scores(gold.predict(chained)) == scores(outside.predict(SENTENCES))


def test_a_missing_outside_parse_is_named(archive_of):
    with pytest.raises(ConfigurationError, match="no CoNLL-2009 PHEAD column"):
        corpus = FIXTURES / "dependency/dev.up.conllu"
        evaluate(archive_of("lisa"), corpus, overrides={"model.tree_source": "outside"})


def test_pruned_arguments_count_against_recall(archive_of):
    metrics = evaluate(archive_of("pruning"), TRAIN, overrides={"model.order": 0})
    assert 0 < metrics["las_recall"] <= metrics["recall_ceiling"] < 0.5
    assert metrics["las_gold"] == sum(len(f.arguments) for s in SENTENCES for f in s.frames)


def test_evaluation_is_end_to_end_by_an_override(archive_of, tmp_path):
    unmarked = replace(SENTENCES[0], frames=())
    write_corpus(tmp_path / "gold", [unmarked, SENTENCES[1]], "conll2009")
    given, found = (
        evaluate(archive_of("mixture"), tmp_path / "gold", overrides={"model.end_to_end": flag})
        for flag in (False, True)
    )
    assert (given["las_predicted"], found["las_predicted"]) == (3, 5)


def test_predicates_and_senses_from_another_system(trained, tmp_path):
    other = [replace(SENTENCES[0], frames=(frame(1, roleset="hunt.07"),)), *SENTENCES[1:]]
    other[1] = replace(other[1], frames=())
    write_corpus(tmp_path / "other", other, "conll2009")
    option = {"dataset_reader.outside_predicates": tmp_path / "other"}
    metrics = evaluate(trained("multitask"), TRAIN, overrides=option)
    assert metrics["las_gold"] - metrics["las_correct"] == 3
    assert metrics["semantic_gold"] - metrics["semantic_correct"] == 5
    assert metrics["semantic_predicted"] - metrics["semantic_correct"] == 1


def test_a_label_unseen_in_training_is_a_miss(archive_of, tmp_path):
    hunt = frame(1, (0, "ARG0"), (2, "ARG9"), roleset="hunt.01")
    write_corpus(tmp_path / "gold", [replace(SENTENCES[0], frames=(hunt,))], "conll2009")
    assert evaluate(archive_of("transformer"), tmp_path / "gold")["las_recall"] == 0.5


def test_a_cycle_among_the_likeliest_heads_prunes_no_argument(archive_of):
    loaded = Loaded(archive_of("pruning"))

    def tie_first_two_words(_module, _inputs, parse):
        parse.arc_scores[:, 0, 1] = parse.arc_scores[:, 1, 0] = 1e4

    loaded.model.parser.register_forward_hook(tie_first_two_words)
    loaded.forward(SENTENCES)
    assert loaded.model.get_metrics(reset=True)["recall_ceiling"] == 1
