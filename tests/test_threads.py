"""Sharing a machine. How much it helps is for the benchmark to say."""

import os
import sys
from unittest import mock

import pytest

from srl_plugins import threads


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
