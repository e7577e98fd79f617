"""Parsers, jackknifing, and the text that no parser may train on."""

import shutil
from unittest import mock

import pytest
import torch
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus.overlap import fingerprint, fingerprints
from srl_plugins.models.span.imp_hdp import ImpHdpModel
from srl_plugins.models.trained_parser import TrainedParser
from srl_plugins.modules import namespaces
from srl_plugins.training import parser_cache
from srl_plugins.training.jackknife import Jackknife, _folds
from srl_plugins.training.parser_cache import ParserCache
from tests.data import fixture
from tests.runs import Loaded, config_of, corpus_of, evaluate, train

TRAIN, DEV = fixture("span/train.conll05"), fixture("span/dev.conll05")
TREEBANK = fingerprints(fixture("treebanks/ud-train.conllu"))
ONE_EPOCH = {"trainer.num_epochs": 1}


def parser_config():
    config = config_of("exp_hdp")["parsers"]["ud"]
    config["trainer"]["num_epochs"] = 1
    return config


def test_no_sentence_is_parsed_by_a_parser_that_saw_it(tmp_path):
    cache = ParserCache(tmp_path, torch.device("cpu"))
    with mock.patch.object(cache, "parses", wraps=cache.parses) as parses:
        final, trees = Jackknife(cache, TRAIN, fingerprints(DEV), 3).prepare("ud", parser_config())
    assert [len(tree.heads) for tree in trees] == [len(sentence.words) for sentence in TRAIN]
    assert [len(call.args[1]) for call in parses.call_args_list] == [4, 4, 4, 4]
    for call in parses.call_args_list:
        archive, parsed, _ = call.args
        seen = TrainedParser(archive).seen_fingerprints()
        assert seen == TREEBANK - fingerprints([*parsed, *DEV])
    assert parses.call_args_list[0].args[0] == final


def test_no_parser_trains_on_dev_or_test_text(tmp_path):
    test_set = [sentence for sentence in TRAIN if fingerprint(sentence) in TREEBANK][:2]
    held_out = fingerprints([*DEV, *test_set])
    assert len(held_out & TREEBANK) == 3
    (tmp_path / "test").write_text("\n\n".join("\n".join(s.source.lines) for s in test_set))
    options = {"held_out": [tmp_path / "test"], "parser_cache": tmp_path / "cache"}
    options |= {f"parsers.{name}.trainer.num_epochs": 1 for name in ("ud", "sd")}
    loaded = Loaded(train("hybrid_hdp", tmp_path / "run", options | ONE_EPOCH))

    parsers = [TrainedParser(path) for path in tmp_path.glob("cache/*/model.tar.gz")]
    assert len(parsers) >= 4
    seen = [parser.seen_fingerprints() for parser in parsers]
    seen.append(set(namespaces.entries(loaded.model.vocab, namespaces.PARSED_TEXT)))
    assert all(text and not text & held_out for text in seen)


def test_parsers_are_shared_across_seeds_and_travel_in_the_archive(tmp_path):
    options = {"parsers": {"ud": parser_config()}, "parser_cache": tmp_path / "cache", **ONE_EPOCH}
    train("exp_hdp", tmp_path / "first", options)
    with mock.patch.object(parser_cache, "_train", side_effect=RuntimeError("training")):
        archive = train("exp_hdp", tmp_path / "second", options | {"pytorch_seed": 7})
        shutil.rmtree(tmp_path / "cache")
        assert evaluate(archive, corpus_of("exp_hdp", "dev"))["gold"] > 0
        with pytest.raises(RuntimeError, match="training"):
            train("exp_hdp", tmp_path / "third", options)


def test_a_listed_archive_that_saw_dev_text_needs_an_option(tmp_path):
    options = {"parsers": {"ud": train(parser_config(), tmp_path / "parser")}, **ONE_EPOCH}
    with pytest.raises(ConfigurationError, match="trained on 1 of the SRL dev and test"):
        train("exp_hdp", tmp_path / "refused", options)
    archive = train("exp_hdp", tmp_path / "run", options | {"allow_held_out_in_archives": True})
    assert [parser.seen_fingerprints() for parser in Loaded(archive).model.parsers] == [TREEBANK]


def test_each_srl_update_is_followed_by_one_from_each_treebank(tmp_path):
    forward, tasks = ImpHdpModel.forward, []

    def recording(model, tokens, sentences, treebanks=None):
        if model.training:
            tasks.append(treebanks[0] if treebanks else "srl")
        return forward(model, tokens, sentences, treebanks)

    with mock.patch.object(ImpHdpModel, "forward", recording):
        train("imp_hdp", tmp_path / "run", {"trainer.max_steps": 4})
    assert tasks == ["srl", "sd", "ud"] * 4


def test_folds_are_stretches_of_the_corpus():
    assert _folds(list("zayzbxc"), set("abxyz"), 2) == [set("zay"), set("bx")]
    assert _folds(list("ab"), {"b"}, 5) == [{"b"}]
