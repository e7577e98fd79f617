import shutil

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import detect_format, read_corpus
from srl_plugins.scoring.dependency import DependencyScores
from srl_plugins.scoring.spans import SpanScores
from tests.data import FIXTURES, propositions, shared
from tests.runs import evaluate, srl_eval


def predict(archive, corpus, output):
    return evaluate(archive, corpus, "--predictions-output-file", output)


@pytest.mark.parametrize(
    "name",
    [
        "dependency/dev.conll09",
        "dependency/dev.up.conllu",
        "dependency/dev.up-flagged.conllu",
        "span/dev.conll05",
        "span/dev.gold_conll",
        "span/dev.propbank.gold_conll",
        "span/dev.jsonlines",
    ],
)
def test_predictions_have_the_inputs_format_and_order(name, archive_of, tmp_path):
    spans = name.startswith("span")
    archive = archive_of("span_baseline" if spans else "mixture")
    metrics = predict(archive, FIXTURES / name, tmp_path / "out")
    assert detect_format(tmp_path / "out") == detect_format(FIXTURES / name)
    scores = SpanScores() if spans else DependencyScores()
    for found, gold in zip(
        read_corpus(tmp_path / "out"), read_corpus(FIXTURES / name), strict=True
    ):
        assert found.words == gold.words
        scores.add(found, gold)
    assert scores.arguments.f1 == metrics["f1" if spans else "las"] > 0


def test_conll2009_keeps_the_columns_that_are_not_predicted(archive_of, tmp_path):
    corpus = FIXTURES / "dependency/czech-like.conll09"
    predict(archive_of("mixture"), corpus, tmp_path / "out")
    written, read = (
        [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        for path in (tmp_path / "out", corpus)
    )
    assert [row[:13] for row in written] == [row[:13] for row in read]
    assert written != read


def test_a_blind_file_is_labelled_but_not_scored(archive_of, tmp_path):
    corpus = FIXTURES / "dependency/train.conll09"
    lines = corpus.read_text().splitlines()
    (tmp_path / "blind").write_text("\n".join("\t".join(line.split("\t")[:13]) for line in lines))
    assert "las" not in predict(archive_of("mixture"), tmp_path / "blind", tmp_path / "out")
    assert predict(archive_of("mixture"), corpus, tmp_path / "seen")["las"] > 0
    blind, seen = (propositions(read_corpus(tmp_path / name)) for name in ("out", "seen"))
    assert blind == seen


@pytest.mark.parametrize("real", [False, True], ids=["fixture", "EWT"])
def test_srl_eval_gives_written_props_the_same_score(real, archive_of, tmp_path):
    corpus, gold = FIXTURES / "span/dev.conll05", FIXTURES / "span/dev.props"
    if real:
        corpus, gold = (shared(f"data/en/srl-span/en_ewt-dev.{s}.gz") for s in ("conll05", "props"))
    metrics = predict(archive_of("span_baseline"), corpus, tmp_path / "out.props")
    correct, excess, missed = srl_eval(gold, tmp_path / "out.props")["Overall"]
    assert metrics["f1"] == 2 * correct / (2 * correct + excess + missed) > 0


def test_the_input_is_not_overwritten(archive_of, tmp_path):
    corpus = shutil.copy(FIXTURES / "dependency/dev.conll09", tmp_path)
    with pytest.raises(ConfigurationError, match="is an input"):
        predict(archive_of("mixture"), corpus, corpus)
