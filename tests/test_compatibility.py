"""What earlier releases stored and offered still works."""

import json
import re

import pytest
from allennlp.predictors import Predictor

from tests.data import FIXTURES, ROOT, fixture
from tests.public_names import pinned, public_names, registered
from tests.runs import METHODS, corpus_of, evaluate

ARCHIVES = FIXTURES / "archives"


def json_lines(path, **options):
    return [json.loads(line, **options) for line in path.read_text(encoding="utf-8").splitlines()]


def with_keys_of(old, new):
    """A later release may add keys."""
    if isinstance(old, dict):
        return {key: with_keys_of(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [with_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize("name", sorted({*METHODS, *(p.stem for p in ARCHIVES.glob("*.jsonl"))}))
def test_a_stored_archive_gives_its_stored_predictions(name):
    predictor = Predictor.from_path(ARCHIVES / f"{name}.tar.gz")
    expected = json_lines(
        ARCHIVES / f"{name}.jsonl", parse_float=lambda text: pytest.approx(float(text), abs=1e-3)
    )
    found = predictor.predict_batch_json(json_lines(FIXTURES / "sentences.jsonl"))
    assert with_keys_of(expected, found) == expected


def test_no_public_name_argument_or_flag_is_gone():
    current = public_names()
    lost = {
        name: [part for part in parts if part not in current[name]] if name in current else "all"
        for name, parts in pinned().items()
    }
    assert {name: parts for name, parts in lost.items() if parts} == {}


def test_every_registered_name_is_pinned_and_in_the_reference():
    listed = re.findall(r"`([\w-]+)`", (ROOT / "docs/reference.md").read_text(encoding="utf-8"))
    assert [name for _, name, *_ in registered() if name not in listed] == []
    assert set(public_names()) <= set(pinned()), "run python -m tests.public_names"


@pytest.mark.parametrize(
    ("method", "keys"),
    [
        ("mixture", "las las_precision las_recall semantic_f1 parser_uas component_entropy"),
        ("span_baseline", "f1 precision recall beam_recall"),
    ],
)
def test_the_keys_of_evaluate(method, keys):
    shared = "loss predicate_f1 roleset_accuracy argument_ratio distance_0-2_f1 distance_9+_gold"
    metrics = evaluate(ARCHIVES / f"{method}.tar.gz", corpus_of(method, "dev"))
    assert {*keys.split(), *shared.split()} <= set(metrics)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("dependency/dev.conll09", "senses exact_sentences"),
        ("span/dev.conll05", "overlap unlabelled_overlap"),
    ],
)
def test_the_keys_of_score(name, keys):
    from srl_plugins.analysis import score

    counts = {"precision", "recall", "f1", "correct", "predicted", "gold"}
    result = score(fixture(name), fixture(name))
    assert {*counts, *keys.split(), "roles", "distances"} <= set(result)
    assert all(counts <= set(result[key]) for key in ("arguments", "unlabelled", "propositions"))
