"""The recipes behind docs/claims.md, and the filling of its tables."""

import re

import pytest

from claims.page import PAGE, filled
from claims.records import RECIPES, read_records
from claims.verdicts import FAILS, HOLDS, UNCLEAR, UNTESTED, named_runs, verdict
from srl_plugins.experiments.recipe import Recipe
from tests.data import ROOT

BLOCK = "Before.\n<!-- scores: plain better absent -->\nOld.\n<!-- end -->\nAfter."


def cells(text, system):
    row = next(line for line in text.splitlines() if line.startswith(f"| {system}"))
    return [cell.strip() for cell in row.strip("|").split("|")]


@pytest.fixture(scope="module")
def recipes():
    return {name: Recipe.from_file(path) for name, path in RECIPES.items()}


def test_the_page_shows_every_system_of_the_recipes_and_no_other(recipes):
    blocks = re.findall(r"<!-- \w+: ([^>]+) -->", PAGE.read_text(encoding="utf-8"))
    systems = [name for recipe in recipes.values() for name in recipe.systems]
    assert sorted(systems) == sorted(set(" ".join(blocks).split()))


def test_the_page_is_what_the_records_give(tmp_path):
    text = PAGE.read_text(encoding="utf-8")
    (tmp_path / "plots").mkdir()
    assert filled(text, read_records(), tmp_path / "plots") == text


def test_chens_methods_train_alike_and_a_variant_changes_one_key(recipes):
    systems = recipes["chen"].systems
    assert all(own["trainer"] == systems["mixture"]["trainer"] for own in systems.values())
    elbo = recipes["chen_controls"].systems["mixture_elbo"]["model"]
    assert systems["mixture"]["model"].get("objective") != "elbo"
    assert elbo == systems["mixture"]["model"] | {"objective": "elbo"}


def runs(*scores, sentences=None):
    def of_set(f1):
        counts = {"sentences": sentences} if sentences else {}
        return {"f1": f1, "precision": f1 + 0.05, "recall": f1 - 0.05} | counts

    return [{"dev": of_set(score), "test": of_set(score - 0.1)} for score in scores]


def test_the_rule_for_a_verdict():
    low, high, near = runs(0.70, 0.71, 0.72), runs(0.73, 0.74, 0.75), runs(0.70, 0.72, 0.74)
    assert verdict([(high, low)]) == HOLDS
    assert verdict([(high, low), (high, near)]) == UNCLEAR
    assert verdict([(high, near), (low, high)]) == FAILS
    assert verdict([(high, low), (high[:2], low)]) == UNTESTED
    # The seeds agree, but all of the difference lies in one sentence.
    for differing, expected in (1, UNCLEAR), (8, HOLDS):
        worse = runs(
            0.70, 0.71, 0.72, sentences=[[0, 1, 1]] * differing + [[1, 1, 1]] * (9 - differing)
        )
        assert verdict([(runs(0.73, 0.74, 0.75, sentences=[[1, 1, 1]] * 9), worse)]) == expected


def test_a_claim_may_name_a_distance_or_a_gain():
    def run(seed, f1):
        scores = {"f1": f1, "distances": {"9+": {"f1": f1 / 2}}}
        return {"seed": seed, "dev": scores, "test": scores}

    records = {"plain": [run(2, 0.25), run(1, 0.5)], "better": [run(1, 1), run(2, 0.5), run(3, 1)]}
    expected = {"plain@9+": [0.125, 0.25], "better~plain": [0.5, 0.25], "better~absent": []}
    for name, f1s in expected.items():
        assert [own["test"]["f1"] for own in named_runs(name, records)] == f1s


def test_the_readme_counts_the_pages_verdicts():
    page = PAGE.read_text(encoding="utf-8")
    counts = [page.count(f"**{own}.**") for own in (HOLDS, FAILS, UNCLEAR, UNTESTED)]
    assert sum(counts) == page.count("\n### ")
    summary = "Of {} claims, {} hold, {} fail, {} are too small to tell and {} are untested"
    assert summary.format(sum(counts), *counts) in (ROOT / "README.md").read_text(encoding="utf-8")


def test_a_table_has_means_spreads_and_welchs_p(tmp_path):
    records = {"plain": runs(0.70, 0.71, 0.72), "better": runs(0.73, 0.74, 0.75)}
    text = filled(BLOCK, records, tmp_path)
    # t = 3 / sqrt(2 / 3), with four degrees of freedom.
    dev, test = ["74.00 ± 1.00", "+3.00 (0.021)"], ["64.00 ± 1.00", "+3.00 (0.021)"]
    assert cells(text, "better")[1:] == [*dev, *test, "69.00", "59.00"]
    claim = "<!-- claim better beats plain -->**{}.** Why."
    assert filled(claim.format(UNTESTED), records, tmp_path) == claim.format(HOLDS)
    assert text.endswith("Not run: `absent`.\n\n<!-- end -->\nAfter.")
    assert "Old." not in text
    assert (tmp_path / "claims-scores-plain-absent.svg").exists()


def test_a_table_has_the_p_of_sentences_if_the_records_count_them(tmp_path):
    records = {
        "plain": runs(0.70, 0.71, 0.72, sentences=[[0, 1, 1]] * 3),
        "better": runs(0.73, 0.74, 0.75, sentences=[[1, 1, 1]] * 3),
    }
    # Two of the eight ways to swap three sentences are as extreme.
    assert cells(filled(BLOCK, records, tmp_path), "better")[2] == "+3.00 (0.021; sentences 0.250)"


def test_each_distance_has_its_own_spread_and_p(tmp_path):
    def runs(near, far):
        def scores(f1):
            return dict.fromkeys(["precision", "recall", "f1"], f1)

        bins = [{"0-2": scores(a), "9+": scores(b)} for a, b in zip(near, far, strict=True)]
        return [{"dev": {"distances": own}, "test": {"distances": own}} for own in bins]

    records = {
        "plain": runs([0.70, 0.71, 0.72], [0.20, 0.22, 0.24]),
        "better": runs([0.73, 0.74, 0.75], [0.50, 0.52, 0.54]),
    }
    text = filled("<!-- distances: plain better -->\n<!-- end -->", records, tmp_path)
    assert cells(text, "plain")[1:] == ["71.00 ± 1.00", "22.00 ± 2.00"]
    assert cells(text, "better")[1:] == ["74.00 ± 1.00 (0.021)", r"52.00 ± 2.00 (\< 0.001)"]


def test_patterns_are_grouped_by_their_main_component(tmp_path):
    def run(*components):
        places = (0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1)
        rows = zip(places, components, strict=True)
        return [
            {"seed": 1, "patterns": [{"up": u, "down": d, "component": c} for (u, d), c in rows]}
        ]

    records = {"split": run(0, 4, 2, 2, 0, 0), "merged": run(*[3] * 6)}
    text = filled("<!-- components: split merged -->\n<!-- end -->", records, tmp_path)
    assert cells(text, "split") == ["split", "1", "(0,1); (1,0) (1,1); the other 3", "3"]
    assert cells(text, "merged") == ["merged", "1", "all", "1"]


def test_a_correction_is_credited_with_its_own_gain(tmp_path):
    def run(*scores):
        steps = dict(zip(["original", "fix_labels", "fix_boundary"], scores, strict=True))
        oracle = {step: {"f1": score} for step, score in steps.items()}
        return [{key: {"oracle": oracle, "overlap": {}} for key in ["dev", "test"]}]

    records = {"plain": run(0.6, 0.7, 0.75), "better": run(0.7, 0.72, 0.8)}
    text = filled("<!-- boundaries: plain better -->\n<!-- end -->", records, tmp_path)
    assert cells(text.split("correction adds")[1], "better") == ["better", "2.00", "8.00"]
