"""Two processes on the CPU, which talk over the loopback."""

import json
import os
import sys
from unittest import mock

import pytest
from allennlp.training.metrics import Average

from srl_plugins.training.distributed import WorkerShare, can_share_validation, own_batches
from tests.data import FIXTURES
from tests.runs import (
    DEPENDENCY_METHODS,
    METHODS,
    Loaded,
    allennlp_process,
    config_path,
    evaluate,
    run_metrics,
)

LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}


@pytest.mark.parametrize(("count", "workers"), [(1, 2), (4, 2), (7, 3)])
def test_workers_take_equally_many_batches_and_leave_none(count, workers):
    batches = [[index] for index in range(count)]
    sampler = mock.Mock(get_batch_indices=lambda _: batches, get_num_batches=lambda _: count)
    shares = []
    for rank in range(workers):
        group = {"get_rank": mock.Mock(return_value=rank), "get_world_size": lambda: workers}
        with mock.patch.multiple("torch.distributed", **group):
            shares.append(list(WorkerShare(sampler).get_batch_indices([])))
            assert len(shares[-1]) == WorkerShare(sampler).get_num_batches([])
    dealt = [batch for turn in zip(*shares, strict=True) for batch in turn]
    assert dealt[:count] == batches
    assert len(dealt) - count < workers


@pytest.mark.parametrize(
    "method",
    [
        method if method == "mixture" else pytest.param(method, marks=pytest.mark.slow)
        for method in METHODS
    ],
)
def test_two_workers_report_the_score_of_a_single_process(method, tmp_path):
    dependency = method in DEPENDENCY_METHODS
    dev = FIXTURES / ("dependency/dev.conll09" if dependency else "span/dev.conll05")
    # Five dev sentences, one of them with a label of its own.
    (tmp_path / "dev").write_text(dev.read_text().replace("A0", "AM-RARE", 1))
    overrides = {
        "distributed": {"cuda_devices": [-1, -1]},
        "validation_data_path": str(tmp_path / "dev"),
        "test_data_path": str(tmp_path / "dev"),
        "evaluate_on_test": True,
        "validation_data_loader": {"batch_sampler": {"type": "srl_budget", "max_words": 20}},
        "trainer.patience": 1,
        "trainer.min_steps": 40,
    }
    if method in ("exp_hdp", "hybrid_hdp"):
        overrides |= {"parsers.ud": None, "parser_cache": str(tmp_path / "parsers")}
    options = "-s", tmp_path / "run", "-o", json.dumps(overrides)
    environment = os.environ | LOOPBACK
    result = allennlp_process("train", config_path(method), *options, env=environment, timeout=600)
    assert result.returncode == 0, result.stderr[-3000:]

    archive = tmp_path / "run/model.tar.gz"
    reported, alone = run_metrics(archive), evaluate(archive, tmp_path / "dev")
    assert reported["epoch"] < 29, "patience did not end the run"
    assert alone["las" if dependency else "f1"] > 0
    for name in "las" if dependency else "f1", "predicate_f1", "distance_0-2_gold":
        assert reported[f"best_validation_{name}"] == reported[f"test_{name}"] == alone[name]


def test_each_dev_batch_goes_to_one_worker():
    shares = []
    for rank in range(3):
        group = {"get_rank": mock.Mock(return_value=rank), "get_world_size": lambda: 3}
        with mock.patch.multiple("torch.distributed", **group):
            shares.append(list(own_batches(range(4))))
    assert shares == [[0, 3], [1], [2]]


def test_another_packages_metric_keeps_validation_whole(archive_of):
    loaded = Loaded(archive_of("mixture"))
    assert can_share_validation(loaded.model, loaded)
    loaded.model.own = {"mean": Average()}
    assert not can_share_validation(loaded.model, loaded)
