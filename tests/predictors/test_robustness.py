"""No input is lost, whatever it is and whenever the job dies."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from allennlp.common.checks import ConfigurationError
from hypothesis import example, given
from hypothesis import strategies as st

from tests.data import fixture
from tests.predictors.test_frames import check_contract
from tests.runs import allennlp

TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from(" \n.-'\"?!ab"), max_size=30)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=6,
)
POSITIONS = st.lists(st.integers(-1, 3), max_size=3)
OPTIONS = {"id": VALUES, "predicates": POSITIONS | VALUES}
INPUTS = st.one_of(
    VALUES,
    st.fixed_dictionaries({"sentence": TEXT | VALUES}, optional=OPTIONS),
    st.fixed_dictionaries({"text": TEXT | VALUES}, optional={"id": VALUES}),
    st.fixed_dictionaries(
        {"tokens": st.lists(TEXT, max_size=4) | VALUES},
        optional=OPTIONS | {"heads": POSITIONS | VALUES, "deprels": VALUES},
    ),
)
GOOD = '{"sentence": "Owls hunt mice."}'


@pytest.mark.parametrize("method", ["mixture", "span_joint"])
@given(lines=st.lists(INPUTS.map(json.dumps) | TEXT, max_size=6))
@example(lines=["[" * 100_000, '{"id": 1%s, "text": ""}' % ("0" * 5000), '{"id": 1e999}'])
@example(lines=['{"tokens": [], "id": %s}' % ("[" * n + "]" * n) for n in range(800, 1000, 3)])
@example(lines=[json.dumps({"text": mark * 999_999}) for mark in ("\n", ".", " ")])
def test_any_line_gets_a_record(method, lines, predictor_of):
    predictor = predictor_of(method)
    inputs = [predictor.load_line(line) for line in [*lines, GOOD]]
    *records, good = map(json.loads, map(predictor.dump_line, predictor.predict_batch_json(inputs)))
    assert (len(records), good["verbs"][0]["verb"]) == (len(lines), "hunt")
    for item, record in zip(inputs, records, strict=False):
        for sentence in [] if "error" in record else record.get("sentences", [record]):
            check_contract(sentence, item.get("sentence") or item.get("text"))


def test_threads_share_a_predictor(predictor_of):
    predict = predictor_of("span_joint").predict
    texts = [f"{' '.join(s.words)} w{n}" for n in range(3) for s in fixture("span/train.conll05")]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(predict, texts)) == list(map(predict, texts))


@pytest.fixture
def job(archive_of, tmp_path):
    """Runs `predict` from `tmp_path/in` to `tmp_path/out`, and returns the output."""
    lines = [
        GOOD,
        "",
        "{broken",
        '{"id": 3, "text": "Birds sing."}',
        '{"tokens": ["New York"]}',
        "7",
    ]
    (tmp_path / "in").write_text("\n".join(lines))

    def run(*flags):
        options = "--output-file", tmp_path / "out", "--silent", "--batch-size", 1
        allennlp("predict", archive_of("mixture"), tmp_path / "in", *options, *flags)
        return (tmp_path / "out").read_bytes()

    return run


def test_resuming_from_any_point_gives_the_unbroken_output(job, tmp_path):
    whole = job("--resume")
    ends = [place + 1 for place, byte in enumerate(whole) if byte == ord("\n")]
    assert len(ends) == 5
    for size in 0, 9, ends[0] - 1, *ends[1:], ends[3] + 1:
        (tmp_path / "out").write_bytes(whole[:size])
        assert job("--resume") == whole


@pytest.mark.parametrize(("old", "new"), [("Owls", "Cats"), ('"id": 3', '"id": 4'), ("\n7", "")])
def test_resuming_with_another_input_is_refused(old, new, job, tmp_path):
    whole = job()
    (tmp_path / "in").write_text((tmp_path / "in").read_text().replace(old, new))
    with pytest.raises(ConfigurationError, match="not the answer to input"):
        job("--resume")
    assert (tmp_path / "out").read_bytes() == whole


def test_resuming_leaves_another_kind_of_file_alone(job, tmp_path):
    (tmp_path / "out").write_text("my notes")
    with pytest.raises(ConfigurationError, match="line 1"):
        job("--resume")
    assert (tmp_path / "out").read_text() == "my notes"


@pytest.mark.parametrize("flags", [[], ["--use-dataset-reader"]])
def test_an_output_that_is_the_input_under_another_name_is_refused(flags, job, tmp_path):
    os.link(tmp_path / "in", tmp_path / "out")
    with pytest.raises(ConfigurationError, match="is the input file"):
        job(*flags)
    assert (tmp_path / "in").read_text().startswith(GOOD)
