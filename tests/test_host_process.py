"""The library leaves its host alone, and a command tunes its process."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import torch

from srl_plugins.commands import entry
from srl_plugins.models.prediction import predict_sentences
from srl_plugins.modules.inference import threads
from tests.data import fixture
from tests.runs import Loaded, assert_same_predictions

HOST = """if True:
    import gc, logging, os, random, signal, sys, threading, warnings
    # What other libraries do as they are imported is not ours to change.
    import joblib, numpy, spacy, torch

    def state():
        cudnn, fresh = torch.backends.cudnn, []
        thread = threading.Thread(target=lambda: fresh.append(torch.get_num_threads()))
        thread.start(), thread.join()
        return {
            "environment": dict(os.environ),
            "imports": (list(sys.meta_path), list(sys.path_hooks), list(sys.path)),
            "spaCy": {name: sys.modules[name] for name in spacy_modules},
            "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
            "threads": (threading.enumerate(), torch.__config__.parallel_info(), fresh),
            "precision": (cudnn.allow_tf32, torch.get_float32_matmul_precision()),
            "modes": (torch.is_grad_enabled(), torch.is_autocast_enabled("cpu")),
            "random": (random.getstate(), torch.get_rng_state().tolist()),
            "logging": (logging.root.level, list(logging.root.handlers)),
            "signals": [signal.getsignal(s) for s in (signal.SIGINT, signal.SIGTERM)],
        }

    def check(step):
        for name, value in state().items():
            assert value == before[name], f"{step} changed {name}: {before[name]} to {value}"

    def refuse(*_, **__):
        raise AssertionError("a setting of the process was changed for a while")

    spacy_modules = [name for name in sys.modules if name.startswith("spacy")]
    torch.set_num_threads(2)
    before = state()
    disable, gc.disable = gc.disable, refuse
    gc.freeze = torch.set_num_threads = refuse
    import srl_plugins
    check("import")
    srl = srl_plugins.load(cuda_device=-1, max_wordpieces=16)
    check("load")
    assert srl("Owls hunt mice.").frames and all(srl.pipe(["Owls hunt mice."] * 9))
    check("a call")
    gc.disable = disable  # Python calls it on exit
"""


def test_import_load_and_calls_leave_the_process_as_it_was():
    ours = ("OMP_", "GOMP_", "KMP_", "ONEDNN_", "LRU_", "TORCH_CUDNN")
    plain = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    plain["OMP_NUM_THREADS"] = "2"  # so that lanes start, whatever cores the machine has
    ended = subprocess.run([sys.executable, "-c", HOST], env=plain, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")


@pytest.mark.parametrize(
    ("chosen", "spins", "limits"),
    [
        ({}, "2000", [mock.call(2)]),
        ({"OMP_WAIT_POLICY": "ACTIVE", "OMP_NUM_THREADS": "64"}, None, []),
        ({"GOMP_SPINCOUNT": "7", "MKL_NUM_THREADS": "64"}, "7", []),
    ],
)
def test_a_command_waits_briefly_and_keeps_to_a_quota_unless_told(chosen, spins, limits):
    with (
        mock.patch.dict(os.environ, chosen, clear=True),
        mock.patch.multiple(entry, gc=mock.DEFAULT, atexit=mock.DEFAULT),
        mock.patch("sys.argv", ["/bin/allennlp"]),
        mock.patch("joblib.cpu_count", return_value=2),
        mock.patch.object(threads, "_first_use", threads._first_use.__wrapped__),
        mock.patch("torch.get_num_threads", return_value=64),
        mock.patch("torch.set_num_threads") as limit,
    ):
        entry.prepare_process()
        assert (os.environ.get("GOMP_SPINCOUNT"), limit.call_args_list) == (spins, limits)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no lanes")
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
        assert not [t for t in threading.enumerate() if t.name.startswith("srl-lane")]
    finally:
        torch.set_num_threads(before)
    assert_same_predictions(found, expected)


def test_a_thread_that_outlives_the_main_one_gets_its_results():
    code = """if True:
        import threading, torch
        from srl_plugins.modules.inference.threads import map_in_lanes

        def late():
            threading.main_thread().join()
            torch.set_num_threads(2)
            print(list(map_in_lanes(abs, [-1, -2])))

        threading.Thread(target=late).start()
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[1, 2]\n"
