import json
from unittest import mock

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Token
from allennlp.data.fields import TextField

from srl_plugins.models.base import SentenceModel
from srl_plugins.training.checkpointer import save_atomically
from srl_plugins.training.optimizers import StepDecay
from srl_plugins.training.sampler import BudgetSampler
from tests.runs import config_of, run_metrics, train, weights


def last_state(folder, kind):
    path = max(folder.glob(f"{kind}_state_*.th"), key=lambda path: path.stat().st_mtime)
    return torch.load(path, weights_only=True)


def test_training_stops_at_the_step_limit(tmp_path):
    archive = train("transformer", tmp_path / "run", {"trainer.max_steps": 7})
    assert int(last_state(archive.parent, "training")["optimizer"]["state"][0]["step"]) == 7


@pytest.mark.parametrize(("min_steps", "epochs"), [(0, 3), (20, 7)])
def test_step_patience(min_steps, epochs, tmp_path):
    frozen = {"trainer.optimizer.lr": 0, "trainer.step_patience": 5, "trainer.min_steps": min_steps}
    archive = train("transformer", tmp_path / "run", frozen)
    assert run_metrics(archive)["epoch"] + 1 == epochs  # of three steps each


@pytest.mark.parametrize(
    ("method", "checkpoints"),
    [("mixture", {}), ("mixture", {"save_every_num_batches": 1}), ("hybrid_hdp", {})],
)
def test_a_recovered_run_ends_with_the_same_weights(method, checkpoints, tmp_path):
    options = {"trainer.num_epochs": 4, "model.input_dropout": 0.3}
    options |= {f"trainer.checkpointer.{key}": value for key, value in checkpoints.items()}
    train(method, tmp_path / "unbroken", options)

    forward, calls = SentenceModel.forward, []

    def dying(model, *args, **kwargs):
        calls.append(model.training)
        if sum(calls) == 9:
            raise KeyboardInterrupt
        return forward(model, *args, **kwargs)

    with mock.patch.object(SentenceModel, "forward", dying), pytest.raises(KeyboardInterrupt):
        train(method, tmp_path / "broken", options)
    train(method, tmp_path / "broken", options, "--recover")
    ends = (last_state(tmp_path / name, "model") for name in ("unbroken", "broken"))
    torch.testing.assert_close(*ends, atol=0, rtol=0)


def test_the_papers_side_tasks_leave_the_shared_weights_alone(tmp_path):
    def shared_weights(name, scale):
        def total(batch):
            side_tasks = batch.losses.pop("predicate") + batch.losses.pop("roleset")
            return sum(batch.losses.values()) + scale * side_tasks

        options = {"model.predicate_finder.detach": True, "trainer.num_epochs": 1}
        with mock.patch("srl_plugins.models.base.Batch.total_loss", total):
            learnt = weights(train("mixture", tmp_path / name, options))
        return {k: v for k, v in learnt.items() if not k.startswith(("predicate_fi", "roleset"))}

    torch.testing.assert_close(shared_weights("a", 0), shared_weights("b", 50), atol=0, rtol=0)


def test_a_failed_save_keeps_the_old_file(tmp_path):
    save_atomically({"epoch": 1}, tmp_path / "best.th")
    with mock.patch("os.fsync", side_effect=OSError("disk full")), pytest.raises(OSError):
        save_atomically({"epoch": 2}, tmp_path / "best.th")
    assert [torch.load(path) for path in tmp_path.iterdir()] == [{"epoch": 1}]


@pytest.mark.parametrize("key", ["trainer.max_step", "model.component", "model.parser.arc_dims"])
def test_no_key_is_ignored(key, tmp_path):
    with pytest.raises(ConfigurationError, match=key.split(".")[-1]):
        train("mixture", tmp_path / "run", {key: 1})


def test_the_stored_config_is_plain_json(trained):
    stored = json.loads(trained("mixture").with_name("config.json").read_text())
    assert stored["model"] == config_of("mixture")["model"]


def test_batches_keep_to_the_budget():
    lengths = [3, 9, 2, 30, 3, 8, 2, 3]
    instances = [Instance({"tokens": TextField([Token("a")] * length)}) for length in lengths]
    batches = BudgetSampler(max_words=18).get_batch_indices(instances)
    found = sorted([lengths[index] for index in batch] for batch in batches)
    assert found == [[2, 2, 3, 3, 3], [8, 9], [30]]


def test_step_decay():
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=1)
    scheduler, rates = StepDecay(optimizer, factor=0.5, steps=2), []
    for step in range(1, 5):
        scheduler.step_batch(step)
        rates.append(optimizer.param_groups[0]["lr"])
    assert rates == [1, 0.5, 0.5, 0.25]
