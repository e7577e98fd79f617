"""Sharing a machine. How much it helps is for the benchmark to say."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import torch

from srl_plugins import threads
from srl_plugins.models.prediction import predict_sentences
from tests.data import fixture
from tests.runs import Loaded, assert_same_predictions


@pytest.mark.parametrize("own", [{}, {"OMP_WAIT_POLICY": "ACTIVE"}, {"GOMP_SPINCOUNT": "7"}])
def test_waits_are_short_unless_the_user_has_chosen(own, monkeypatch):
    monkeypatch.setattr(threads, "_asked_too_late", False)
    with mock.patch.dict(os.environ, own, clear=True):
        threads.ask_for_short_waits()
        assert (dict(os.environ) == own) == bool(own)


@pytest.mark.parametrize(("own", "calls"), [({}, [mock.call(2)]), ({"OMP_NUM_THREADS": "64"}, [])])
def test_a_containers_quota_limits_the_threads(own, calls, monkeypatch):
    torch = mock.Mock(get_num_threads=lambda: 64)
    monkeypatch.setattr(threads, "_asked_too_late", False)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setattr(os, "register_at_fork", mock.Mock())
    with mock.patch.dict(os.environ, own, clear=True), mock.patch.dict(sys.modules, torch=torch):
        threads.share_cores.__wrapped__()
    assert torch.set_num_threads.call_args_list == calls


def test_lanes_share_the_cores_and_change_no_label(archive_of):
    loaded, sentences = Loaded(archive_of("span_framed")), fixture("span/train.conll05")
    expected, before = loaded.predict(sentences), torch.get_num_threads()
    torch.set_num_threads(4)
    try:
        found = list(predict_sentences(loaded.model, loaded.reader, sentences, max_wordpieces=20))

        def nested(_):
            return list(threads.map_in_lanes(lambda _: torch.get_num_threads(), range(2)))

        assert list(threads.map_in_lanes(nested, range(3))) == [[2, 2]] * 3
        with ThreadPoolExecutor(1) as other:
            assert other.submit(torch.get_num_threads).result() == torch.get_num_threads() == 4
    finally:
        torch.set_num_threads(before)
    assert_same_predictions(found, expected)


def test_a_thread_that_outlives_the_main_one_gets_its_results():
    code = """if True:
        import threading, torch
        from srl_plugins.threads import map_in_lanes

        def late():
            threading.main_thread().join()
            torch.set_num_threads(2)
            print(list(map_in_lanes(abs, [-1, -2])))

        threading.Thread(target=late).start()
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[1, 2]\n"
