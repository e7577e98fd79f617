"""What earlier releases stored and offered still works."""

import json
import shutil
from graphlib import TopologicalSorter
from importlib import import_module

import grimp
import pytest
from allennlp.common.util import import_module_and_submodules
from allennlp.predictors import Predictor

from srl_plugins.archive.migration import migrated_config
from tests.data import FIXTURES, fixture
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


def edited_archive(name, folder, edit):
    shutil.unpack_archive(ARCHIVES / f"{name}.tar.gz", folder, filter="data")
    config = json.loads((folder / "config.json").read_text())
    edit(config)
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_an_archive_whose_config_has_a_class_path_that_has_moved(tmp_path):
    def edit(config):
        config["model"]["type"] = "srl_plugins.models.dependency.mixture.MixtureModel"
        config["model"]["predicate_finder"]["encoder"]["type"] = "srl_plugins.modules.bilstm.BiLstm"

    moved, stored = edited_archive("mixture", tmp_path, edit), ARCHIVES / "mixture.tar.gz"
    first, second = (Predictor.from_path(at).predict("Owls hunt mice.") for at in (moved, stored))
    assert first == second and first["verbs"]


def test_every_class_that_a_released_config_could_name_is_found():
    import_module_and_submodules("srl_plugins")
    for path in (ARCHIVES / "class_paths.txt").read_text().split():
        module, _, name = migrated_config(path).rpartition(".")
        assert getattr(import_module(module), name).__name__ == path.rpartition(".")[2]


def test_a_released_ensemble_still_votes(tmp_path):
    def edit(config):
        config["model"]["ensemble_weights"] = [1, 1000]

    folder = edited_archive("span_baseline", tmp_path, edit)
    (folder / "assets/partners").mkdir()
    shutil.copyfile(ARCHIVES / "span_framed.tar.gz", folder / "assets/partners/1.tar.gz")
    inputs = {"tokens": ["Tom", "fined", "Lea"], "predicates": [1]}
    joined, partner = (
        Predictor.from_path(at).predict_json(inputs)["verbs"][0]
        for at in (folder, ARCHIVES / "span_framed.tar.gz")
    )
    assert (joined["tags"], joined["roleset"]) == (partner["tags"], "fine.01")


def test_no_modules_import_each_other():
    graph = grimp.build_graph("srl_plugins", exclude_type_checking_imports=True, cache_dir=None)
    imports = {own: graph.find_modules_directly_imported_by(own) for own in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)
