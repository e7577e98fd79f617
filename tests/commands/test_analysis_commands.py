import json
import shutil
from xml.etree import ElementTree

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import detect_format, read_corpus
from tests.data import FIXTURES, fixture, propositions
from tests.runs import allennlp, evaluate, run_metrics, train

SPANS, HEADS = FIXTURES / "span/dev.conll05", FIXTURES / "dependency/dev.conll09"


@pytest.fixture
def as_json(capsys):
    def run(*arguments):
        capsys.readouterr()
        allennlp(*arguments, "--json")
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def seeds(tmp_path):
    """A folder with two runs of a span system, which mislabel different arguments."""
    (tmp_path / "seeds").mkdir()
    for seed, role in enumerate(["(A0", "(AM-TMP"]):
        (tmp_path / f"seeds/{seed}.txt").write_text(SPANS.read_text().replace(role, "(A4"))
    return tmp_path / "seeds"


def svg_texts(path):
    return {element.text for element in ElementTree.parse(path).iterfind(".//{*}text")}


@pytest.mark.parametrize(
    ("method", "gold", "metric"),
    [("mixture", HEADS, "semantic_f1"), ("span_baseline", SPANS, "f1")],
)
def test_the_output_of_predict_scores_as_in_evaluate(
    method, gold, metric, archive_of, as_json, tmp_path
):
    flags = ["--use-dataset-reader", "--output-file", tmp_path / "out", "--silent"]
    allennlp("predict", archive_of(method), gold, *flags)
    expected = evaluate(archive_of(method), gold)[metric]
    assert as_json("srl-score", gold, tmp_path / "out")["f1"] == expected


def test_props_score_against_any_span_format(as_json):
    result = as_json("srl-score", FIXTURES / "span/dev.props", FIXTURES / "span/dev.gold_conll")
    assert [result[key] for key in ("f1", "correct", "predicted", "gold")] == [1, 11, 11, 11]


def test_predictions_become_training_data(archive_of, tmp_path):
    flags = ["--output-file", tmp_path / "out", "--silent"]
    allennlp("predict", archive_of("span_baseline"), FIXTURES / "sentences.jsonl", *flags)
    allennlp("srl-convert", tmp_path / "out", tmp_path / "new.conll05.gz")
    assert detect_format(tmp_path / "new.conll05.gz") == "conll2005"
    assert list(read_corpus(tmp_path / "new.conll05.gz")) == list(read_corpus(tmp_path / "out"))
    options = {"train_data_path": tmp_path / "new.conll05.gz", "trainer.num_epochs": 1}
    assert run_metrics(train("span_baseline", tmp_path / "run", options))["training_loss"] > 0


def test_the_raw_chinese_propbank_converts(tmp_path):
    raw = {"propositions": FIXTURES / "chinese/cpb1.0.txt", "treebank": FIXTURES / "chinese"}
    location = json.dumps(raw | {"split": "train"}, default=str)
    allennlp("srl-convert", location, tmp_path / "out", "--to", "jsonlines")
    expected = propositions(fixture("chinese/train.columns"))
    assert propositions(read_corpus(tmp_path / "out")) == expected


def test_convert_does_not_overwrite_its_input(tmp_path):
    copy = shutil.copy(SPANS, tmp_path)
    with pytest.raises(ConfigurationError, match="is an input"):
        allennlp("srl-convert", copy, copy, "--to", "props")


def test_compare_takes_archives(archive_of, as_json):
    archives = [archive_of("span_baseline"), archive_of("span_joint")]
    systems = as_json("srl-compare", SPANS, *archives, "--trials", "10")["systems"]
    assert [system["f1"] for system in systems] == [evaluate(a, SPANS)["f1"] for a in archives]
    with pytest.raises(ConfigurationError, match="Give the corpus first"):
        allennlp("srl-compare", *archives, SPANS)


def test_compare_takes_a_folder_of_seeds(seeds, as_json, tmp_path):
    flags = "--plot", "--box-plot", "--overlap-plot"
    plots = {flag: tmp_path / f"{flag.strip('-')}.svg" for flag in flags}
    options = (f"{flag}={path}" for flag, path in plots.items())
    result = as_json("srl-compare", SPANS, SPANS, f"_$a$ & <b>={seeds}", *options)
    assert result["systems"][1]["runs"] == {"0.txt": 7 / 11, "1.txt": 10 / 11}
    assert result["systems"][1]["difference"] == pytest.approx(-4 / 11)
    assert all("_$a$ & <b>" in svg_texts(path) for path in plots.values())


@pytest.mark.parametrize(
    ("arguments", "printed", "drawn"),
    [
        (["srl-score", HEADS, HEADS], "semantic F1 (eval09.pl) on 5 sentences", "0-2"),
        (["srl-score", SPANS, "SYSTEM"], "63.64", "recall"),
        (["srl-compare", SPANS, SPANS, "SYSTEM", "--table", "latex"], r"\begin{tabular}", "F1"),
        (["srl-analyze", "hop-patterns", HEADS], "(0, 1)", "steps down to the word"),
        (["srl-analyze", "oracle", SPANS, "SYSTEM"], "fix labels", "original"),
        (["srl-analyze", "confusion", SPANS, "SYSTEM"], "ARG4", "gold role"),
        (["srl-analyze", "confusion", SPANS, SPANS], "none", "ARG0"),
    ],
)
def test_each_prints_a_table_and_draws_its_plot(arguments, printed, drawn, seeds, capsys, tmp_path):
    arguments = [seeds / "0.txt" if argument == "SYSTEM" else argument for argument in arguments]
    allennlp(*arguments, "--plot", tmp_path / "plot.svg")
    assert printed in capsys.readouterr().out
    assert drawn in svg_texts(tmp_path / "plot.svg")


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_plot_formats(suffix, start, tmp_path):
    allennlp("srl-score", SPANS, SPANS, "--overlap-plot", tmp_path / f"plot.{suffix}")
    assert (tmp_path / f"plot.{suffix}").read_bytes().startswith(start)


def test_statistics(as_json):
    assert as_json("srl-analyze", "statistics", HEADS)["predicates"] == 5


def test_components(archive_of, as_json):
    rows = as_json("srl-analyze", "components", archive_of("mixture"), "--max-down", 6)["patterns"]
    weights = {(row["up"], row["down"]): row["weights"] for row in rows}
    assert weights[0, 5] == weights[3, 6] != weights[0, 1]  # outside the model's window
    assert all(row["weights"][row["component"]] == max(row["weights"]) for row in rows)
    with pytest.raises(ConfigurationError, match="no srl_mixture"):
        allennlp("srl-analyze", "components", archive_of("multitask"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["srl-score", SPANS, FIXTURES / "span/train.conll05"], "Sentence 1 differs"),
        (["srl-score", SPANS, "nowhere"], "no such file"),
        (["srl-score", FIXTURES / "treebanks/ud-dev.conllu", HEADS], "Sentence 1 differs"),
        (["srl-analyze", "oracle", HEADS, HEADS], "are for spans"),
        (["srl-analyze", "hop-patterns", SPANS], "need dependency roles"),
        (["srl-convert", SPANS, "out.txt"], "--to"),
    ],
)
def test_mistakes_get_a_message(arguments, message):
    with pytest.raises(ConfigurationError, match=message):
        allennlp(*arguments)
