import json
from functools import cache

import pytest

import srl_plugins
from srl_plugins.corpus import read_corpus
from srl_plugins.predictors.labeller import Labeller
from tests.runs import allennlp

_load = cache(srl_plugins.load)


@pytest.fixture
def srl(monkeypatch):
    """The ready model, which the commands of these tests then share."""
    labeller, from_path = _load(cuda_device=-1), Labeller.from_path

    def shared(name, *rest, **options):
        return labeller if name == "srl://en" else from_path(name, *rest, **options)

    monkeypatch.setattr(Labeller, "from_path", shared)
    return labeller


@pytest.fixture
def convert(srl, tmp_path, capsys):
    """Runs srl-convert. Returns its sentences, and keeps its JSON as `convert.result`."""

    def run(path, *flags, output="corrected.jsonl"):
        capsys.readouterr()
        allennlp("srl-convert", path, tmp_path / output, "--json", *flags)
        run.result = json.loads(capsys.readouterr().out)
        return list(read_corpus(tmp_path / output))

    return run
