from dataclasses import replace
from functools import cache
from math import log2

import pytest
from scipy import stats

from srl_plugins import analysis
from srl_plugins.corpus import CorpusError, Sentence, Tree, read_corpus
from tests.data import fixture, frame, sentence, shared

GOLD = {"conll09": "en/srl-dep/en_ewt-dev.conll09.gz", "props": "en/srl-span/en_ewt-dev.props.gz"}


@cache
def dev(suffix, system=None):
    name = f"cases/scoring/en_ewt-dev.system{system}.{suffix}.gz"
    return list(read_corpus(shared(name if system else f"data/{GOLD[suffix]}")))


def percentages(*fractions):
    return [round(100 * fraction, 2) for fraction in fractions]


def without_arguments(corpus, every):
    return [
        s if row % every else replace(s, frames=tuple(replace(f, arguments=()) for f in s.frames))
        for row, s in enumerate(corpus)
    ]


def test_the_dependency_score():
    result = analysis.score(dev("conll09"), dev("conll09", 1))
    assert (result["correct"], result["predicted"], result["gold"]) == (12656, 15208, 14639)
    parts = result["unlabelled"]["f1"], result["propositions"]["f1"], result["exact_sentences"]
    assert percentages(result["f1"], *parts) == [84.81, 92.82, 51.74, 43.67]
    for part in "roles", "distances":
        assert sum(own["correct"] for own in result[part].values()) == 8155


def test_the_span_score():
    result = analysis.score(dev("props"), dev("props", 1))
    assert (result["correct"], result["predicted"], result["gold"]) == (7956, 8789, 9496)
    assert percentages(result["f1"], result["propositions"]["recall"]) == [87.02, 74.12]
    assert result["overlap"]["exact"]["f1"] == pytest.approx(result["f1"])
    assert result["unlabelled_overlap"]["exact"]["f1"] == pytest.approx(result["unlabelled"]["f1"])
    assert result["unlabelled"]["f1"] > result["f1"]
    modifiers = sum(own["gold"] for role, own in result["roles"].items() if "ARGM" in role)
    assert 0 < result["numbered"]["gold"] == result["gold"] - modifiers < result["gold"]


@pytest.mark.parametrize("suffix", GOLD)
def test_only_a_plainly_worse_system_is_told_apart(suffix):
    outputs = dev(suffix, 1), dev(suffix, 2), without_arguments(dev(suffix, 2), every=15)
    result = analysis.compare(dev(suffix), {str(i): {"": own} for i, own in enumerate(outputs)})
    _, twin, worse = result["systems"]
    assert twin["p_value"] > 0.3
    assert twin["interval"][0] < 0 < twin["interval"][1]
    assert worse["p_value"] < 0.001
    assert worse["interval"][0] < worse["difference"] < worse["interval"][1] < 0


def test_the_hop_pattern_figures():
    result = analysis.hop_information(dev("conll09"))
    rows = {
        (row["up"], row["down"]): (row["pairs"], row["arguments"], round(row["gain"], 5))
        for row in result["patterns"]
    }
    assert result["pairs"] == 105068
    assert rows.items() >= {
        ((0, 0), (4977, 0, 0.00676)),
        ((0, 1), (12439, 6958, 0.16364)),
        ((0, 2), (10341, 42, 0.01277)),
        ((1, 0), (3735, 986, 0.02144)),
        ((1, 1), (12912, 1483, 0.00467)),
        ((2, 1), (6529, 92, 0.00587)),
        ((3, 3), (1138, 0, 0.00152)),
    }


def test_a_pattern_that_decides_the_label_gains_its_whole_entropy():
    tree = Tree((0, 1, 2, 0), ("dep",) * 4)
    result = analysis.hop_information([replace(sentence(4, frame(0, (1, "A"))), tree=tree)], 0, 1)
    assert result["patterns"][1]["gain"] == pytest.approx(-0.25 * log2(0.25) - 0.75 * log2(0.75))


def test_seeds():
    gold = fixture("dependency/train.conll09")
    runs = {
        name: {str(every): without_arguments(gold, every) for every in steps}
        for name, steps in {"base": (2, 4, 3), "system": (16, 4, 8, 5), "single": (3,)}.items()
    }
    base, system, single = analysis.compare(gold, runs, metric="arguments")["systems"]
    first, second = (list(own["runs"].values()) for own in (base, system))
    assert base["f1"] == sorted(first)[1] == base["runs"][base["median_run"]]
    assert system["f1"] == sorted(second)[1]
    assert system["standard_deviation"] == pytest.approx(stats.tstd(second))
    assert system["welch_p_value"] == pytest.approx(
        stats.ttest_ind(first, second, equal_var=False)[1]
    )
    assert single["welch_p_value"] is single["standard_deviation"] is None
    near = system["distances"]["0-2"]["recall"] - base["distances"]["0-2"]["recall"]
    assert system["relative_distances"]["0-2"]["recall"] == near > 0


def test_oracle_corrections_add_up():
    gold = sentence(9, frame(8, (0, "ARG0"), (1, 3, "ARG1"), (5, "ARGM-TMP"), (7, "ARG2")))
    system = sentence(9, frame(8, (0, "ARG3"), (1, "ARG1"), (4, "ARGM-LOC"), (7, "ARG2")))
    steps = analysis.oracle_corrections([gold], [system]).values()
    assert [step["f1"] for step in steps] == [1 / 4, *[2 / 4] * 4, 3 / 4, 6 / 7, 1]
    assert sum(step["error_reduction"] for step in steps) == pytest.approx(1)


def test_role_confusion():
    gold = sentence(5, frame(4, (0, "ARG0"), (1, "ARG0"), (2, "ARG1")))
    system = sentence(5, frame(4, (0, "ARG0"), (1, "ARG1"), (3, "ARG2")))
    assert analysis.role_confusion([gold], [system]) == {
        "ARG0": {"ARG0": 1, "ARG1": 1},
        "ARG1": {"(none)": 1},
        "(none)": {"ARG2": 1},
    }


def test_corpus_statistics():
    result = analysis.corpus_statistics(dev("props"))
    expected = {"sentences": 1974, "words": 24969, "longest_sentence": 75, "predicates": 4977}
    expected |= {"pieces": 9580, "arguments": 9496, "widest_piece": 47}
    assert result.items() >= expected.items()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s[:1] + s[2:], r"Sentence 2 .*'The keeper sold.*line 7.*'Good morning"),
        (lambda s: s[:4], "Sentence 5 .* the system has no more sentences"),
        (lambda s: [replace(s[0], words=tuple("abcde")), *s[1:]], "Sentence 1 .*'a b c d e'"),
        (lambda s: fixture("span/dev.conll05"), "spans and the other has head words"),
    ],
)
def test_files_that_do_not_align_are_refused(change, message):
    gold = fixture("dependency/dev.conll09")
    with pytest.raises(CorpusError, match=message):
        analysis.score(gold, change(gold))


def test_unannotated_gold_sentences_are_passed_over():
    system = fixture("dependency/dev.conll09")
    gold = [system[0], Sentence(("Unseen",)), *system[1:]]
    labelled = [system[0], replace(sentence(1, frame(0)), words=("Unseen",)), *system[1:]]
    assert analysis.score(gold, system)["f1"] == analysis.score(gold, labelled)["f1"] == 1
