"""The recipes behind docs/claims.md, and the filling of its tables."""

import re

import pytest

from claims.page import PAGE, filled
from claims.records import RECIPES, read_records
from claims.verdicts import FAILS, HOLDS, UNCLEAR, UNTESTED, named_runs, verdict
from srl_plugins.experiments.recipe import Recipe
from tests.data import ROOT

BLOCK = "Before.\n<!-- scores: plain better absent -->\nOld.\n<!-- end -->\nAfter."
LEAD = "+3.00 (+0.73 to +5.27)"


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
        return {"f1": f1} | ({"sentences": sentences} if sentences else {})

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


def test_every_claim_is_tested_and_the_readme_counts_the_verdicts():
    page = PAGE.read_text(encoding="utf-8")
    counts = [page.count(f"**{own}.**") for own in (HOLDS, FAILS, UNCLEAR)]
    assert sum(counts) == page.count("\n### ")
    summary = "*holds* for {}, *does not hold* for {} and *too small to tell* for {}."
    assert summary.format(*counts) in (ROOT / "README.md").read_text(encoding="utf-8")


def test_a_table_has_means_spreads_and_welchs_interval(tmp_path):
    records = {"plain": runs(0.70, 0.71, 0.72), "better": runs(0.73, 0.74, 0.75)}
    text = filled(BLOCK, records, tmp_path)
    # 3 ± 2.776 sqrt(2 / 3), with four degrees of freedom.
    assert cells(text, "better")[1:] == ["74.00 ± 1.00", LEAD, "64.00 ± 1.00", LEAD]
    assert text.endswith("Not run: `absent`.\n\n<!-- end -->\nAfter.")
    assert "Old." not in text


def test_the_summary_has_each_claims_smallest_lead_and_its_verdict(tmp_path):
    records = {
        "poor": runs(0.50, 0.51, 0.52),
        "plain": runs(0.70, 0.71, 0.72),
        "better": runs(0.73, 0.74, 0.75),
    }
    claims = {"It's better": "better beats poor plain", "Unknown": "better beats absent"}
    page = "<!-- summary -->\n<!-- end -->\n" + "".join(
        f"\n### {title}\n\nTable 1. <!-- claim {claim} | lead | +1 -->**{FAILS}.** Why.\n"
        for title, claim in claims.items()
    )
    text = filled(page + BLOCK, records, tmp_path)
    assert cells(text, "[It's better]") == ["[It's better](#its-better)", "lead", "+1", LEAD, HOLDS]
    assert cells(text, "[Unknown]")[3:] == ["", UNTESTED]
    assert re.findall(r"\*\*(.+)\.\*\* Why", text) == [HOLDS, UNTESTED]


def test_a_table_has_the_p_of_sentences_if_the_records_count_them(tmp_path):
    records = {
        "plain": runs(0.70, 0.71, 0.72, sentences=[[0, 1, 1]] * 3),
        "better": runs(0.73, 0.74, 0.75, sentences=[[1, 1, 1]] * 3),
    }
    # Two of the eight ways to swap three sentences are as extreme.
    assert cells(filled(BLOCK, records, tmp_path), "better")[2] == f"{LEAD}, p = 0.250"


def test_each_distance_has_its_own_spread(tmp_path):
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
    assert cells(text, "better")[1:] == ["74.00 ± 1.00", "52.00 ± 2.00"]
    assert (tmp_path / "claims-distances-plain-better.svg").exists()


def test_patterns_are_grouped_by_their_main_component(tmp_path):
    def seeds(*components):
        places = (0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1)
        rows = zip(places, components, strict=True)
        patterns = [{"up": u, "down": d, "component": c} for (u, d), c in rows]
        return [{"seed": seed, "patterns": patterns} for seed in (1, 2, 3)]

    records = {"split": seeds(0, 4, 2, 2, 0, 0), "merged": seeds(*[3] * 6)}
    text = filled("<!-- components: split merged -->\n<!-- end -->", records, tmp_path)
    assert cells(text, "split") == ["split", "1, 2, 3", "(0,1); (1,0) (1,1); the other 3"]
    assert cells(text, "merged") == ["merged", "1, 2, 3", "all"]
    page = "### A\n\n<!-- claim (0,1) stands out in {} | runs | all -->**{}.**"
    for systems, expected in ("split", HOLDS), ("split merged", FAILS), ("absent", UNTESTED):
        assert filled(page.format(systems, UNCLEAR), records, tmp_path) == page.format(
            systems, expected
        )


def test_a_kind_of_error_costs_what_its_corrections_add(tmp_path):
    steps = ["original", "fix_labels", "move_argument", "merge_spans", "split_spans"]
    steps += ["fix_boundary", "drop_argument", "add_argument"]

    def run(*scores):
        oracle = {step: {"f1": score / 100} for step, score in zip(steps, scores, strict=True)}
        return [{"seed": 1} | {key: {"oracle": oracle, "overlap": {}} for key in ["dev", "test"]}]

    records = {
        "plain": run(60, 70, 71, 75, 80, 86, 90, 100),
        "better": run(70, 78, 79, 80, 82, 85, 90, 100),
    }
    text = filled("<!-- boundaries: plain better -->\n<!-- end -->", records, tmp_path)
    assert cells(text, "better") == ["better", "8.00", "6.00", "16.00"]
    (gain,) = named_runs("better@boundaries~plain@boundaries", records)
    assert gain["test"]["f1"] == pytest.approx(0.09)
