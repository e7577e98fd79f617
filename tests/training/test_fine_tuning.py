import shutil

import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.predictors import Predictor

from tests.runs import corpus_of, evaluate, train, weights


@pytest.mark.parametrize(("method", "metric"), [("span_joint", "f1"), ("mixture", "las")])
def test_it_starts_where_the_archive_is_and_learns_a_new_role(method, metric, trained, tmp_path):
    start, corpus = shutil.copy(trained(method), tmp_path), tmp_path / "own"
    text = corpus_of(method, "train").read_text()
    corpus.write_text(text.replace("A0", "DOER").replace("hunt.01", "hunt.07"))
    options = {"type": "srl_fine_tuning", "archive": start, "train_data_path": corpus}
    options |= {"validation_data_path": corpus, "trainer.num_epochs": 10}

    still = {"trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
    grown, old = (
        weights(train(method, tmp_path / "still", options | still)),
        weights(trained(method)),
    )
    assert any(grown[name].shape != old[name].shape for name in old)
    assert all(grown[name][tuple(map(slice, old[name].shape))].equal(old[name]) for name in old)

    archive = train(method, tmp_path / "run", options)
    (tmp_path / "model.tar.gz").unlink()
    assert evaluate(archive, corpus)[metric] > 0.9
    assert (
        Predictor.from_path(archive).predict("Owls hunt mice.")["verbs"][0]["tags"][0] == "B-DOER"
    )


def test_another_model_is_refused(archive_of, tmp_path):
    options = {"type": "srl_fine_tuning", "archive": archive_of("mixture"), "model.role_dim": 64}
    with pytest.raises(ConfigurationError, match="model is not the archive's"):
        train("mixture", tmp_path / "run", options)


def test_fresh_weights_may_have_other_shapes_and_the_rest_are_kept(trained, tmp_path):
    options = {"type": "srl_fine_tuning", "archive": trained("mixture"), "model.role_dim": 64}
    options |= {"fresh": ["^role_"], "trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
    new, old = weights(train("mixture", tmp_path / "run", options)), weights(trained("mixture"))
    changed = {name.partition(".")[0] for name in old if not new[name].equal(old[name])}
    assert changed == {"role_projection", "role_classifier"}
