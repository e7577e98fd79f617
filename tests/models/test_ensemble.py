import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.predictors import Predictor

from srl_plugins.corpus import Argument, Frame, Sentence, read_corpus
from srl_plugins.corpus.sentence import Beliefs
from srl_plugins.models.ensemble import mean_frame
from tests.data import FIXTURES
from tests.runs import Loaded, allennlp, assert_same_predictions, corpus_of, evaluate
from tests.stand_in import stand_in


def joined(folder, *arguments):
    allennlp("srl-ensemble", "--output-file", folder / "all.tar.gz", *arguments)
    return folder / "all.tar.gz"


def believing(roleset, rolesets, *spans):
    return Frame(1, (), roleset, beliefs=Beliefs(tuple(Argument(*s) for s in spans), rolesets))


def test_probabilities_are_averaged_before_anything_is_chosen():
    first = believing(
        "a.01", (("a.01", 0.6), ("a.02", 0.4)), (0, 1, "ARG0", 0.6), (2, 4, "ARG1", 0.6)
    )
    second = believing(
        "a.02", (("a.02", 1.0),), (0, 1, "ARG0", 0.8), (2, 3, "ARG1", 0.9), (1, 2, "ARG2", 1)
    )
    frame = mean_frame([first, second], [0.25, 0.75], unique_core_roles=True)
    assert frame == Frame(1, (Argument(0, 1, "ARG0"), Argument(2, 3, "ARG1")), "a.02")
    scores = [frame.roleset_score, *(own.score for own in frame.arguments)]
    assert scores == pytest.approx([0.85, 0.75, 0.675])


@pytest.mark.parametrize("method", ["mixture", "span_framed"])
def test_a_model_and_its_copy_agree_with_it(method, archive_of, tmp_path):
    archive = archive_of(method)
    sentences = [Sentence(s.words) for s in read_corpus(corpus_of(method, "train"))]
    both = Loaded(joined(tmp_path, archive, archive))
    assert_same_predictions(both.predict(sentences), expected := Loaded(archive).predict(sentences))
    with stand_in():
        both.model.cuda(0)
        assert_same_predictions(both.predict(sentences), expected)


def test_unlike_models_evaluate_predict_and_teach_as_one(archive_of, tmp_path):
    members, corpus = [archive_of("span_framed"), "srl://en"], corpus_of("span_framed", "dev")
    archive = joined(tmp_path, *members, "--weights", 1, 20)
    assert evaluate(archive, corpus)["f1"] > evaluate(members[0], corpus)["f1"]
    assert Predictor.from_path(archive).predict("Owls hunt mice.")["verbs"][0]["verb"] == "hunt"
    allennlp("srl-teach", archive, FIXTURES / "documents.jsonl", tmp_path / "lessons")
    assert all(f.beliefs for s in read_corpus(tmp_path / "lessons") for f in s.frames)


@pytest.mark.parametrize(
    ("other", "options", "cause"),
    [
        ("span_framed", [], "all spans or all heads"),
        ("mixture", ["--weights", 1], "a weight for each"),
        ("mixture", ["--weights", 1, 0], "above 0"),
    ],
)
def test_mistakes(other, options, cause, archive_of, tmp_path):
    with pytest.raises(ConfigurationError, match=cause):
        joined(tmp_path, archive_of("mixture"), archive_of(other), *options)
    assert not list(tmp_path.iterdir())
