from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from srl_plugins.corpus import Sentence
from srl_plugins.models.span.decoding import ArgumentDecoder
from srl_plugins.models.span.targets import head_role_targets
from srl_plugins.modules.losses import IGNORE
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.spans import Spans
from tests.data import FIXTURES, as_tree, fixture, frame, sentence
from tests.runs import (
    Loaded,
    assert_same_predictions,
    config_of,
    corpus_of,
    evaluate,
    run_metrics,
    scores,
    train,
    write_config,
)

TRAIN = FIXTURES / "span/train.conll05"


@pytest.mark.parametrize(("unique", "second"), [(False, "ARG0"), (True, "ARG1")])
def test_decoding_skips_the_predicate_and_can_keep_core_roles_unique(unique, second):
    spans = Spans(torch.tensor([[0, 2, 0]]), torch.tensor([[0, 2, 2]]), torch.ones(1, 3).bool())
    role_scores = torch.tensor([[[0.0, 5, 0], [0, 4, 3], [0, 99, 0]]])
    predicates = Predicates.from_flags(torch.tensor([[0, 1, 0]]))
    (found,) = ArgumentDecoder(["", "ARG0", "ARG1"], unique)(role_scores, spans, predicates)
    assert tuple(found) == frame(1, (0, "ARG0"), (2, second)).arguments


def test_spans_outside_the_beam_count_against_recall(archive_of):
    narrow = {"model.span_scorer.spans_per_word": 0.1}
    metrics = evaluate(archive_of("span_baseline"), TRAIN, overrides=narrow)
    assert 0 < metrics["beam_recall"] < 0.5
    assert 0 < metrics["recall"] < 0.5
    assert metrics["ARG0_recall"] != metrics["ARG1_recall"]


def test_the_predicate_beam_finds_frames_end_to_end(tmp_path):
    config = config_of("span_baseline", {"validation_data_path": str(TRAIN)})
    config["model"] |= {"predicate_finder": None, "predicate_beam": {"predicates_per_word": 0.7}}
    archive = train(config, tmp_path / "run", {"model.end_to_end": True, "trainer.num_epochs": 40})
    assert run_metrics(archive)["best_validation_f1"] > 0.8
    (found,) = Loaded(archive).predict([Sentence(("Owls", "hunt", "mice", "."))])
    assert found.frames == (frame(1, (0, "ARG0"), (2, "ARG1"), roleset="hunt.01"),)


def test_a_corpus_without_senses_gives_no_rolesets(tmp_path):
    options = {"train_data_path": FIXTURES / "span/dev.jsonlines", "trainer.num_epochs": 1}
    loaded = Loaded(train("span_baseline", tmp_path / "run", options))
    assert loaded.predict(fixture("span/dev.conll05"))[0].frames[0].roleset is None


def test_exp_hdp_reads_its_parsers_trees(archive_of):
    loaded, sentences = Loaded(archive_of("exp_hdp")), fixture("span/dev.conll05")
    both = scores(loaded.predict(sentences))
    loaded.model.parsers.pop()
    assert scores(loaded.predict(sentences)) != both


def test_gold_trees_are_an_option(tmp_path):
    method = "srl.methods.exp_hdp({}) { model+: { gold_trees: true } }"
    config = write_config(tmp_path / "gold.jsonnet", f"tiny.span({method})")
    with pytest.raises(ConfigurationError, match="Set the reader's gold_trees"):
        train(config, tmp_path / "without")
    options = {"dataset_reader.gold_trees": FIXTURES / "dependency/[dt]*.conll09"}
    archive = train(config, tmp_path / "run", options | {"trainer.num_epochs": 10})
    assert run_metrics(archive)["best_validation_f1"] > 0.3


@pytest.mark.parametrize("method", ["imp_hdp", "hybrid_hdp"])
def test_both_treebanks_are_learnt(method, trained):
    metrics = run_metrics(trained(method))
    assert min(metrics["training_ud_uas"], metrics["training_sd_uas"]) > 0.9


def test_the_role_loss_trains_the_shared_encoder_but_no_treebank_scorer(archive_of):
    loaded = Loaded(archive_of("imp_hdp"))
    loaded.model.train()
    loaded.forward(fixture("span/dev.conll05"))["loss"].backward()
    reached = {n.split(".")[0] for n, p in loaded.model.named_parameters() if p.grad is not None}
    assert {"parser_encoder", "layer_mix"} <= reached
    assert "treebank_scorers" not in reached


def test_an_arguments_role_goes_to_the_words_whose_head_is_outside_it():
    labelled = sentence(5, frame(3, (0, 3, "ARG0"), (4, "unseen")))
    sentences = [replace(labelled, tree=as_tree([1, 3, 3, 3, 3])), labelled]
    mask = torch.ones(2, 6, dtype=torch.bool)
    predicates = Predicates(torch.tensor([0, 1]), torch.tensor([3, 3]))
    targets = head_role_targets(sentences, predicates, mask, {"ARG0": 1})
    assert targets.tolist() == [[0, 1, 1, 0, IGNORE, IGNORE], [IGNORE] * 6]


def test_the_joint_model_learns_its_side_tasks_and_predicts_without_them(archive_of):
    loaded = Loaded(archive_of("span_joint"))
    parsed = list(
        load_archive(archive_of("span_joint")).dataset_reader.usable_sentences(
            corpus_of("span_joint", "train")
        )
    )
    flat = [replace(s, tree=as_tree([0] * len(s.words)), source=None) for s in parsed]
    right, wrong = (
        loaded.model._pass(loaded.model.annotate_batch, *loaded.tensors(own).values(), True)
        for own in (parsed, flat)
    )
    for task in "arc", "head_role":
        assert 0 < 3 * right.losses[task] < wrong.losses[task]
    for task in "tag", "constituent":
        assert right.losses[task] > wrong.losses[task] == 0
    assert_same_predictions(right.predictions, wrong.predictions, 0)
