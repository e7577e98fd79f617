"""Running `allennlp` commands and models in the tests' own process."""

import json
import logging
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from importlib import resources
from pathlib import Path
from unittest import mock

import pytest
import torch
from allennlp.commands import main
from allennlp.common import Params
from allennlp.common.plugins import import_plugins
from allennlp.data import Batch
from allennlp.models import load_archive

from srl_plugins.models.prediction import predict_sentences
from tests.data import FIXTURES, ROOT

DEPENDENCY_METHODS = ["transformer", "multitask", "lisa", "path_lstm", "pruning", "mixture"]
SPAN_METHODS = ["span_baseline", "exp_hdp", "imp_hdp", "hybrid_hdp", "span_joint", "span_framed"]
METHODS = DEPENDENCY_METHODS + SPAN_METHODS

_import_plugins_once = cache(import_plugins)


def corpus_of(method, split):
    name = f"span/{split}.conll05" if method in SPAN_METHODS else f"dependency/{split}.conll09"
    return FIXTURES / name


@contextmanager
def kept_logging():
    """Takes back the loggers that a command takes over. Looks for plugins only once, too."""
    loggers = list(
        map(logging.getLogger, [None, "tqdm", "transformers", "srl_plugins.experiments"])
    )
    formatters = [(handler, handler.formatter) for handler in loggers[0].handlers]
    before = [(logger.handlers[:], logger.level) for logger in loggers]
    try:
        with (
            mock.patch.dict(os.environ),
            mock.patch.object(sys, "excepthook", sys.excepthook),
            mock.patch("allennlp.commands.import_plugins", _import_plugins_once),
        ):
            yield
    finally:
        for handler, formatter in formatters:
            handler.setFormatter(formatter)
        for logger, (handlers, level) in zip(loggers, before, strict=True):
            for handler in set(logger.handlers) - set(handlers):
                handler.close()
            logger.handlers[:] = handlers
            logger.setLevel(level)


def allennlp(*arguments):
    with kept_logging(), mock.patch.object(sys, "argv", ["allennlp", *map(str, arguments)]):
        main()


def allennlp_process(*arguments, **options):
    command = [sys.executable, "-m", "allennlp", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def config_path(config):
    return FIXTURES / f"configs/{config}.jsonnet" if config in METHODS else config


def config_of(config, overrides=None):
    return Params.from_file(config_path(config), overrides or {}).as_dict(quiet=True)


def write_config(path, expression):
    """A config file whose expression may use `srl` and `tiny`."""
    libraries = {
        "srl": ROOT / "training_config/lib/srl.libsonnet",
        "tiny": FIXTURES / "configs/tiny.libsonnet",
    }
    imports = (f"local {name} = import {json.dumps(str(at))};\n" for name, at in libraries.items())
    path.write_text("".join(imports) + expression)
    return path


def train(config, folder, overrides=None, *flags, device=-1):
    """`config` is a fixture's method, a path or a dict. Returns the archive."""
    if isinstance(config, dict):
        path = folder.with_suffix(".json")
        path.write_text(json.dumps(config))
        config = path
    changes = json.dumps({"trainer.cuda_device": device} | (overrides or {}), default=str)
    allennlp("train", config_path(config), "-s", folder, "--overrides", changes, *flags)
    return folder / "model.tar.gz"


def run_metrics(archive):
    return json.loads(archive.with_name("metrics.json").read_text())


def evaluate(archive, corpus, *flags, overrides=None, device=-1):
    changes = json.dumps(overrides or {}, default=str)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "metrics.json")
        options = ["--output-file", output, "--cuda-device", device, "--overrides", changes]
        allennlp("evaluate", archive, corpus, *options, *flags)
        return json.loads(output.read_text())


def weights(archive):
    return torch.load(archive.with_name("best.th"), weights_only=True)


class Loaded:
    """An archive's model, to call on sentences."""

    def __init__(self, archive, overrides=None):
        loaded = load_archive(archive, overrides=overrides or {})
        self.model, self.reader = loaded.model.eval(), loaded.validation_dataset_reader

    def tensors(self, sentences):
        instances = [self.reader.text_to_instance(sentence) for sentence in sentences]
        for instance in instances:
            self.reader.apply_token_indexers(instance)
            instance.index_fields(self.model.vocab)
        return Batch(instances).as_tensor_dict()

    def forward(self, sentences):
        return self.model(**self.tensors(sentences))

    def predict(self, sentences):
        return list(predict_sentences(self.model, self.reader, sentences, "float32"))


def scores(sentences):
    return [part.score for s in sentences for f in s.frames for part in (f, *f.arguments)]


def assert_same_predictions(first, second, tolerance=1e-4):
    assert [s.frames for s in first] == [s.frames for s in second]
    assert scores(first) == pytest.approx(scores(second), abs=tolerance)


def srl_eval(gold, system):
    """What the official scorer prints for each role and `Overall`: correct, excess, missed."""
    script = resources.files("allennlp_models") / "structured_prediction/tools/srl-eval.pl"
    try:
        command = ["perl", script, gold, system]
        table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        pytest.skip("srl-eval.pl needs Perl")
    rows = re.findall(r"(?m)^ *(\S+) +(\d+) +(\d+) +(\d+) +[\d.]+ +[\d.]+ +[\d.]+$", table)
    return {name: tuple(map(int, counts)) for name, *counts in rows if name != "V"}


def most_waits(method):
    """For a GPU, in a batch of predictions. ExpHDP's two parsers add one each."""
    return 5 if method in ("exp_hdp", "hybrid_hdp") else 3
