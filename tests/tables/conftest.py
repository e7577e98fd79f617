import pytest

import srl_plugins
from tests.runs import allennlp


@pytest.fixture(scope="package")
def srl(archive_of):
    return srl_plugins.load(archive_of("span_framed"), cuda_device=-1)


@pytest.fixture
def label(srl, archive_of, tmp_path, monkeypatch):
    """Runs `srl-label` in `tmp_path`, without loading the model again."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(srl_plugins.Labeller, "from_path", lambda *_, **__: srl)
    archive = archive_of("span_framed")
    return lambda *arguments: allennlp("srl-label", "--model", archive, *arguments)
