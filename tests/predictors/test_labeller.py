import os
import pickle
import subprocess
import sys
from itertools import repeat

import numpy
import pytest
import torch

import srl_plugins
from srl_plugins.predictors.inputs import InputError
from tests.runs import METHODS

TEXT = "Birds sing. Owls hunt mice."


@pytest.fixture(scope="module")
def srl(archive_of):
    return srl_plugins.load(archive_of("span_joint"), cuda_device=-1)


def test_results_are_the_predictors_records_as_objects(srl):
    result = srl(TEXT)
    assert result.to_json() == srl.predictor.predict_json({"text": TEXT})
    frame = result.frames[-1]
    assert (frame.verb, frame.roleset, frame.pos) == ("hunt", "hunt.01", "verb")
    assert [TEXT[a.char_start : a.char_end] for a in frame.arguments] == ["Owls", "mice"]
    assert str(result.sentences[1]) == "[ARG0: Owls] [V: hunt] [ARG1: mice] ."
    assert "Owls<b>ARG0</b>" in result._repr_html_()


def test_a_gpu_that_cannot_be_used_gives_way_to_the_cpu(archive_of, monkeypatch, caplog):
    if torch.cuda.is_available():
        pytest.skip("this machine's GPU works")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert srl_plugins.load(archive_of("span_joint"))(TEXT).frames
    assert "The GPU cannot be used" in caplog.text


def test_words_and_given_predicates(srl):
    inputs = {"tokens": ["New York", "sleeps"], "predicates": [1]}
    assert srl.tokens(*inputs.values()).to_json() == srl.predictor.predict_json(inputs)


def test_a_stream_is_lazy_and_loses_nothing(srl):
    assert len(next(srl.pipe(repeat(TEXT), batch_size=2)).sentences) == 2
    results = list(srl.pipe([TEXT, "", "a" * 1_000_001, None, 7, TEXT], batch_size=2))
    assert [len(result.sentences) for result in results] == [2, 0, 0, 0, 0, 2]
    assert [bool(result.error) for result in results] == [False, False, True, False, True, False]


def test_a_string_and_a_list_are_not_mixed_up(srl):
    for call, argument in (srl, [TEXT]), (srl.pipe, TEXT), (srl.tokens, TEXT):
        with pytest.raises(InputError):
            call(argument)


def test_numpy_values_are_taken(srl):
    words = ["Birds", "sing"]
    for predicates in numpy.array([1]), [numpy.int64(1)]:
        assert srl.tokens(numpy.array(words), predicates) == srl.tokens(words, [1])


@pytest.mark.parametrize("method", [*METHODS, "srl://en"])
def test_a_model_that_has_been_used_can_be_pickled(method, archive_of):
    srl = srl_plugins.load(archive_of(method) if method in METHODS else method, cuda_device=-1)
    result = srl(text := f"{TEXT} Say [SEP] now.")
    assert pickle.loads(pickle.dumps(srl))(text) == result == pickle.loads(pickle.dumps(result))


def test_loading_is_silent_and_a_fork_during_labelling_is_safe():
    code = """if True:
        import multiprocessing, threading, srl_plugins
        srl, done = srl_plugins.load(cuda_device=-1), threading.Event()
        def work(): return len(list(srl.pipe(["Owls hunt mice at night."] * 20))[0].frames)
        def child(): assert work() == len(srl_plugins.load()("Owls hunt.").frames) == 1
        def busy():
            while not done.is_set(): work()
        work()
        threading.Thread(target=busy).start()
        forking = multiprocessing.get_context("fork")
        children = [forking.Process(target=child, daemon=True) for _ in range(2)]
        for own in children: own.start(); own.join(60)
        done.set()
        print([own.exitcode for own in children])
    """
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    ended = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert (ended.stdout, ended.stderr) == ("[0, 0]\n", "")
