from itertools import repeat

import pytest

import srl_plugins
from srl_plugins.predictors.inputs import InputError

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


def test_words_and_given_predicates(srl):
    inputs = {"tokens": ["New York", "sleeps"], "predicates": [1]}
    assert srl.tokens(*inputs.values()).to_json() == srl.predictor.predict_json(inputs)


def test_a_stream_is_lazy_and_loses_nothing(srl):
    assert len(next(srl.pipe(repeat(TEXT), batch_size=2)).sentences) == 2
    results = list(srl.pipe([TEXT, "", "a " * 1001, None, TEXT], batch_size=2))
    assert [len(result.sentences) for result in results] == [2, 0, 0, 0, 2]
    assert [bool(result.error) for result in results] == [False, False, True, True, False]


def test_a_string_and_a_list_are_not_mixed_up(srl):
    for call, argument in (srl, [TEXT]), (srl.pipe, TEXT), (srl.tokens, TEXT):
        with pytest.raises(InputError):
            call(argument)
