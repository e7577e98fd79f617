"""What earlier releases stored and offered still works."""

import json
import pickle
import sys
from graphlib import TopologicalSorter
from unittest import mock

import grimp
import pytest
from allennlp.models import Model
from allennlp.predictors import Predictor

from srl_plugins.models.dependency import MixtureModel
from tests.data import FIXTURES, ROOT, fixture
from tests.public_names import pinned, public_names
from tests.runs import METHODS, corpus_of, evaluate, train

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


def test_every_public_name_is_pinned():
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


def test_every_released_name_is_importable_from_its_old_path():
    for module, *names in map(
        str.split, (ROOT / "tests/released_names.txt").read_text().splitlines()
    ):
        exec(
            f"import {module}; {module}; from {module} import {', '.join(['__name__', *names])}", {}
        )


def test_old_paths_lead_to_the_same_objects():
    from srl_plugins.modules.encoders import BiLstm

    assert pickle.loads(b"csrl_plugins.modules.bilstm\nBiLstm\n.") is BiLstm
    with mock.patch("srl_plugins.modules.bilstm.reverse_words") as patched:
        assert sys.modules[BiLstm.__module__].reverse_words is patched
    with pytest.raises(ImportError):
        exec("from srl_plugins.archive import no_such_name")


def test_a_subclass_may_use_the_underscored_hooks(tmp_path):
    calls = []

    class Counting:
        def _embed(self, batch):
            calls.append("embed")
            return super()._embed(batch)

    @Model.register("old_style", exist_ok=True)
    class OldStyle(Counting, MixtureModel):
        def _role_scorer(self, batch, encoded):
            calls.append(type(self._parse(batch, encoded.states)).__name__)
            return super()._role_scorer(batch, encoded)

    train("mixture", tmp_path, {"model.type": "old_style", "trainer.max_steps": 1})
    assert calls[:2] == ["embed", "Parse"]


def test_no_modules_import_each_other():
    graph = grimp.build_graph("srl_plugins", exclude_type_checking_imports=True, cache_dir=None)
    imports = {own: graph.find_modules_directly_imported_by(own) for own in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_a_pickle_with_fewer_fields_gets_the_defaults():
    empty = b"ccopyreg\n__newobj__\n(csrl_plugins.corpus.sentence\nArgument\ntR"
    argument = pickle.loads(empty + b"(I0\nI2\nVARG0\nF0.5\nlb.")
    assert (argument.end, argument.score, argument.head) == (2, 0.5, None)
