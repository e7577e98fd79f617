"""No input is lost, whatever it is and whenever the job dies."""

import gzip
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from allennlp.common.checks import ConfigurationError
from hypothesis import example, given
from hypothesis import strategies as st

import srl_plugins
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.resumption import unanswered
from tests.data import fixture
from tests.predictors.test_frames import check_contract
from tests.runs import allennlp, corpus_of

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

    def run(*flags, name="out"):
        options = "--output-file", tmp_path / name, "--silent", "--batch-size", 1
        allennlp("predict", archive_of("mixture"), tmp_path / "in", *options, *flags)
        return (tmp_path / name).read_bytes()

    return run


@given(st.lists(INPUTS.map(json.dumps) | st.just(GOOD), min_size=1, max_size=4), st.data())
def test_resuming_after_a_cut_at_any_byte(predictor_of, tmp_path_factory, lines, data):
    predictor, path = predictor_of("span_joint"), tmp_path_factory.getbasetemp() / "cut"
    inputs = list(map(predictor.load_line, lines))
    whole = "".join(map(predictor.dump_line, predictor.predict_batch_json(inputs))).encode()
    cut = whole[: data.draw(st.integers(0, len(whole)))]
    path.write_bytes(cut + data.draw(st.sampled_from([b"", b"\0\0"])))
    rest = list(unanswered(iter(inputs), path, predictor))
    assert path.read_bytes() == cut[: cut.rfind(b"\n") + 1]
    assert list(map(id, rest)) == list(map(id, inputs[cut.count(b"\n") :]))


@pytest.mark.parametrize("name", ["out", "out.gz"])
def test_a_resumed_job_gives_the_unbroken_output(name, job, tmp_path):
    read = gzip.decompress if name.endswith("gz") else bytes
    whole, written = job(), job(name=name)
    for size in 0, 9, len(written) // 2, len(written) - 1, len(written):
        (tmp_path / name).write_bytes(written[:size])
        assert read(job("--resume", name=name)) == whole


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Owls", "Cats"),
        ("Birds sing", "Frogs sing"),
        ("Birds sing", " Birds sing"),
        ('"id": 3', '"id": 4'),
        ('"id": 3, ', ""),
        ("{broken", GOOD),
        ("{broken", "[]"),
        ('mice."', 'mice.", "predicates": [0]'),
        ("\n7", ""),
    ],
)
def test_resuming_with_another_input_is_refused(old, new, job, tmp_path):
    whole = job()
    (tmp_path / "in").write_text((tmp_path / "in").read_text().replace(old, new))
    with pytest.raises(ConfigurationError, match="not the answer to input"):
        job("--resume")
    assert (tmp_path / "out").read_bytes() == whole


def test_resuming_checks_a_corpus_too(job, tmp_path):
    corpus = corpus_of("mixture", "train").read_text()
    (tmp_path / "in").write_text(corpus)
    whole = job("--use-dataset-reader")
    assert job("--use-dataset-reader", "--resume") == whole
    (tmp_path / "in").write_text(corpus.replace("Noor", "Nora"))
    with pytest.raises(ConfigurationError, match="not the answer to input 6"):
        job("--use-dataset-reader", "--resume")


@pytest.mark.parametrize("content", ["my notes", '{"f1": 0.82}', '{"f1": 0.82}\n', '{"words": 3'])
def test_resuming_leaves_another_kind_of_file_alone(content, job, tmp_path):
    (tmp_path / "out").write_text(content)
    with pytest.raises(ConfigurationError, match="line 1"):
        job("--resume")
    assert (tmp_path / "out").read_text() == content


def test_a_batch_is_bounded_in_characters():
    inputs = [{"text": "x" * 150_000}, {"tokens": ["x" * 150_000]}, "a", "b", "c", "d"]
    assert list(map(len, input_batches(inputs, 3))) == [2, 3, 1]


def test_an_overlong_sentence_costs_no_other(predictor_of, caplog):
    text = f"Birds sing.\n\n{'x' * 20_001}\n\nOwls hunt mice."
    first, long, last = predictor_of("mixture").predict_json({"text": text})["sentences"]
    assert [own["verbs"][0]["verb"] for own in (first, last)] == ["sing", "hunt"]
    assert (long["verbs"], long["char_start"]) == ([], 13)
    assert "20,001 characters" in long["error"] and long["error"] in caplog.text


def test_a_misspelt_key_is_pointed_out_and_another_is_not(predictor_of, caplog):
    predictor_of("mixture").predict_json({"sentence": "Go.", "predicate": [0], "author": "Lea"})
    assert "Did you mean 'predicates'" in caplog.text
    assert "author" not in caplog.text


@pytest.mark.parametrize("flags", [[], ["--use-dataset-reader"]])
def test_an_output_that_is_the_input_under_another_name_is_refused(flags, job, tmp_path):
    os.link(tmp_path / "in", tmp_path / "out")
    with pytest.raises(ConfigurationError, match="is the input file"):
        job(*flags)
    assert (tmp_path / "in").read_text().startswith(GOOD)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("El Dr. Vidal vendió la finca.", ["srl://es"]),
        ("Der Bäcker hat dem Matrosen das Brot verkauft.", []),
    ],
)
def test_the_warning_names_a_ready_model_for_the_texts_language(text, advice, archive_of, caplog):
    assert srl_plugins.load(archive_of("span_baseline"))(text).foreign
    assert re.findall(r"srl://\w+", caplog.text) == advice
