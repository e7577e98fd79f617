"""`push-to-hf` with the real client, against a mock of the Hub."""

import shutil

import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.predictors import Predictor

from tests.data import FIXTURES
from tests.hub import REPOSITORY, mock_hub
from tests.runs import allennlp

ARCHIVE = FIXTURES / "archives/span_framed.tar.gz"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock_hub(tmp_path) as server:
        yield server


def push(*arguments):
    allennlp("push-to-hf", "-n", REPOSITORY, *(arguments or ("-a", ARCHIVE)))


@pytest.mark.parametrize("public", [False, True])
def test_a_new_repository_is_private_by_default(public, hub, caplog):
    push("-a", ARCHIVE, *["--public"] * public)
    assert hub.private is not public
    assert f"which is {'public' if public else 'private'}" in caplog.text


def test_the_upload_loads_from_the_cache_of_links(hub):
    push()
    fetched, original = map(Predictor.from_path, (f"hf://{REPOSITORY}", ARCHIVE))
    assert fetched.predict("Owls hunt mice.") == original.predict("Owls hunt mice.")


def test_a_card_on_the_hub_is_kept(hub, tmp_path):
    push()
    assert b"allennlp" in hub.files["README.md"]
    card = tmp_path / "hub" / REPOSITORY / "README.md"
    card.parent.mkdir(parents=True, exist_ok=True)
    card.write_bytes(b"# Written here")
    push()
    assert hub.files["README.md"] == b"# Written here"
    hub.files["README.md"] = b"# Edited on the Hub"
    push()
    assert hub.files["README.md"] == b"# Edited on the Hub"
    assert card.read_bytes() == b"# Written here"


def test_the_last_models_files_go_and_others_stay(hub, tmp_path):
    shutil.unpack_archive(FIXTURES / "archives/lisa.tar.gz", tmp_path / "run", filter="data")
    (tmp_path / "run/weights.th").rename(tmp_path / "run/best.th")
    (tmp_path / "run/out.log").touch()
    push("-s", tmp_path / "run")
    alone = dict(hub.files)
    assert "weights.th" in alone and "out.log" not in alone
    push()
    assert set(hub.files) - set(alone)
    hub.files |= {"metrics.json": b"{}", "LICENSE": b"mine"}
    push("-s", tmp_path / "run")
    assert hub.files == alone | {"LICENSE": b"mine"}


def test_a_folder_without_a_model_changes_nothing(hub, tmp_path):
    with pytest.raises(ConfigurationError, match="no model to push"):
        push("-s", tmp_path)
    assert hub.private is None
