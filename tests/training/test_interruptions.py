"""Faults at chosen moments of a run. After each, `--recover` ends as the unbroken run did."""

import errno
import os
import shutil
import sys
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
import torch
from allennlp.models import load_archive

from srl_plugins.models.base import SentenceModel
from tests.runs import train, weights

OPTIONS = {
    "trainer.num_epochs": 2,
    "trainer.validation_metric": "-loss",
    "model.input_dropout": 0.3,
}
FILE_EVENTS = ("open", "os.rename", "os.remove", "os.link", "os.mkdir")


def assert_recovers(folder, unbroken):
    archive = train("transformer", folder, OPTIONS, "--recover")
    torch.testing.assert_close(load_archive(archive).model.state_dict(), unbroken, atol=0, rtol=0)
    assert not list(folder.glob(".partial-*"))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return weights(train("transformer", tmp_path_factory.mktemp("unbroken") / "run", OPTIONS))


def test_a_kill_between_any_two_changes_to_the_files(unbroken, tmp_path):
    """`kill -9` leaves the folder as it is at that moment, so each distinct state is copied."""
    run, states, watching = tmp_path / "run", {}, [True]

    def copy_state(event, arguments):
        if watching and event in FILE_EVENTS and str(arguments[0]).startswith(str(run)):
            watching.clear()
            files = [*run.glob("*.th"), *run.glob("[cv]*"), *run.glob("*.gz")]
            staged = [path for path in run.glob(".partial-*/*") if "state_" not in path.name]
            state = frozenset(path.name for path in files), frozenset(path.name for path in staged)
            if run.exists() and state not in states:
                states[state] = shutil.copytree(run, tmp_path / f"killed-{len(states)}")
            watching.append(True)

    sys.addaudithook(copy_state)
    try:
        train("transformer", run, OPTIONS)
    finally:
        watching.clear()
    assert len(states) >= 12
    for folder in states.values():
        for half_written in folder.glob(".partial-*/*"):
            os.truncate(half_written, half_written.stat().st_size // 2)
        assert_recovers(folder, unbroken)


@pytest.mark.parametrize("name", ["training_state_e2_b0.th", "model_state_e2_b0.th"])
def test_a_full_disk_during_a_checkpoint(name, unbroken, tmp_path):
    save = torch.save

    def filling(state, file):
        if Path(file.name).name != name:
            return save(state, file)
        room = iter(range(3))

        def write(data):
            if next(room, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return file.write(data)

        return save(state, mock.Mock(spec=["write", "flush"], write=write))

    with mock.patch("torch.save", filling), pytest.raises(OSError, match=r"No space.*--recover"):
        train("transformer", tmp_path / "run", OPTIONS)
    assert weights(tmp_path / "run/model.tar.gz").keys() == unbroken.keys()
    assert_recovers(tmp_path / "run", unbroken)


@pytest.mark.parametrize("batch", [1, 7, 10], ids=["first epoch", "second epoch", "validation"])
def test_ctrl_c(batch, unbroken, tmp_path):
    forward, calls = SentenceModel.forward, count()

    def interrupted(*args, **kwargs):
        if next(calls) == batch:
            raise KeyboardInterrupt
        return forward(*args, **kwargs)

    with mock.patch.object(SentenceModel, "forward", interrupted), pytest.raises(KeyboardInterrupt):
        train("transformer", tmp_path / "run", OPTIONS)
    assert (tmp_path / "run/model.tar.gz").exists() == (batch > 1)
    assert_recovers(tmp_path / "run", unbroken)
