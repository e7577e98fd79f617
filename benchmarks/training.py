"""The time and memory of training epochs, on every 25th training sentence."""

import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.plugins import import_plugins
from allennlp.common.util import prepare_environment

from benchmarks import srl_bert
from benchmarks.prediction import predicting
from benchmarks.rounds import Case, Figures, interleaved, seconds
from benchmarks.setting import Setting
from srl_plugins.corpus import Frame, Sentence, write_corpus
from srl_plugins.dataset_readers.corpus_locations import read_location
from srl_plugins.reports.rendering import Table

_EVERY = 25
_DEPENDENCY_METHODS = ("transformer", "multitask", "lisa", "path_lstm", "pruning", "mixture")
_SPAN_METHODS = ("span_baseline", "exp_hdp", "imp_hdp", "hybrid_hdp")
_SYNTAX = {"exp_hdp": "(parsers)", "imp_hdp": "(treebanks)", "hybrid_hdp": "(parsers, treebanks)"}

Configure = Callable[[Path], dict[str, Any]]
"""Writes a run's data into a folder, and returns its config."""


def against_srl_bert(setting: Setting) -> Iterator[Table]:
    sample = setting.sentences(spans=True, split="train")[::_EVERY]
    configs: dict[str, Configure] = {
        "srl_bert": partial(srl_bert.training_config, setting, sample),
        **{m: partial(_light, setting, m) for m in ("span_baseline", "multitask", "mixture")},
    }
    found = _compared("Training", setting, configs)
    rows = [
        [
            name,
            f"{own['epoch']:.1f}",
            f"{found['srl_bert']['epoch'] / own['epoch']:.1f}",
            f"{own['epoch'] / found['multitask']['epoch']:.2f}",
            f"{own['gb']:.2f}",
        ]
        for name, own in found.items()
    ]
    headers = ["", "seconds", "× srl_bert's speed", "× Multitask's time", "peak GB"]
    yield Table(f"A training epoch of {len(sample)} sentences", headers, rows)


def every_model(setting: Setting) -> Iterator[Table]:
    """Each is trained for three epochs, and then predicts every third test sentence."""
    rows = []
    for method in (*_DEPENDENCY_METHODS, *_SPAN_METHODS):
        with tempfile.TemporaryDirectory(dir=setting.scratch) as run:
            epochs = partial(_epochs, setting, partial(_light, setting, method), Path(run))
            (trained,) = interleaved(f"Training {method}", {method: epochs}).values()
            labelling = partial(predicting, setting, Path(run), "auto", every=3)
            (used,) = interleaved(f"Predicting with {method}", {method: labelling}).values()
        rows.append(
            [
                *(method, f"{trained['epoch']:.1f}", f"{trained['gb']:.2f}"),
                *(f"{used['rate']:.0f}", f"{used['arguments']:.1f}", f"{used['gb']:.2f}"),
            ]
        )
    headers = ["", "epoch, seconds", "peak GB", "sentences/s", "arguments a predicate", "peak GB"]
    yield Table("Every model over the same encoder: training, then prediction", headers, rows)


def frozen_encoder(setting: Setting) -> Iterator[Table]:
    embeddings = {"static": "", "with frozen BERT": " + srl.embeddings.bert"}
    configs: dict[str, Configure] = {
        name: partial(_paper_mixture, setting, added) for name, added in embeddings.items()
    }
    found = _compared("Frozen encoder", setting, configs, untimed=1)
    rows = [
        [name, f"{own['epoch']:.1f}", f"{own['epoch'] / found['static']['epoch']:.2f}"]
        for name, own in found.items()
    ]
    yield Table("Chen et al.'s mixture model, from the second epoch", ["", "seconds", "×"], rows)


def long_batch(setting: Setting) -> Iterator[Table]:
    additions = {"given predicates": "", "predicate beam": " + srl.methods.predicate_beam"}
    cases: dict[str, Case] = {
        name: partial(_epochs, setting, partial(_long_sentences, setting, added))
        for name, added in additions.items()
    }
    found = interleaved("Long batch", cases, rounds=1)
    rows = [[name, f"{own['gb']:.2f}"] for name, own in found.items()]
    title = "Xia et al.'s HybridHDP on a batch of four 159-word sentences with 35 predicates each"
    yield Table(title, ["", "peak GB"], rows)


def _compared(
    title: str, setting: Setting, configs: dict[str, Configure], untimed: int = 0
) -> dict[str, Figures]:
    cases: dict[str, Case] = {
        name: partial(_epochs, setting, configure, untimed=untimed)
        for name, configure in configs.items()
    }
    return interleaved(title, cases)


def _epochs(
    setting: Setting, configure: Configure, kept_in: Path | None = None, untimed: int = 0
) -> Iterator[Figures]:
    """Without validation and checkpoints. `kept_in` gets what `load_archive` needs."""
    import_plugins()
    with tempfile.TemporaryDirectory(dir=setting.scratch) as scratch:
        folder = kept_in or Path(scratch)
        params = Params(configure(folder))
        params["trainer"]["cuda_device"] = setting.cuda_device
        params.to_file(str(folder / "config.json"))
        Meta.new().to_file(folder / META_NAME)
        params.pop("evaluation", None)
        prepare_environment(params)
        run: Any = TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0)
        run.trainer._checkpointer = None
        for epoch in count():
            time = seconds(partial(run.trainer._train_epoch, epoch))
            if kept_in:
                torch.save(run.model.state_dict(), folder / "best.th")
            if epoch >= untimed:
                yield {"epoch": time}


def _light(setting: Setting, method: str, folder: Path) -> dict[str, Any]:
    """A method with the head, encoder and optimiser of the fast recipes."""
    spans = method in _SPAN_METHODS
    head = "light_spans" if spans else "light_transformer" if method == "lisa" else "light"
    sample = setting.sentences(spans, "train")[::_EVERY]
    training = "srl.training.fine_tuning(epochs=3, warmup_steps=5)"
    expression = f"srl.methods.{method}{_SYNTAX.get(method, '')} + srl.methods.{head}"
    return _config(setting, folder, sample, spans, expression, "srl.embeddings.minilm", training)


def _paper_mixture(setting: Setting, added: str, folder: Path) -> dict[str, Any]:
    sample = setting.sentences(spans=False, split="train")[::_EVERY]
    embedding, training = f"srl.embeddings.learned(300){added}", "srl.training.chen()"
    return _config(setting, folder, sample, False, "srl.methods.mixture", embedding, training)


def _long_sentences(setting: Setting, added: str, folder: Path) -> dict[str, Any]:
    longest = max(setting.sentences(spans=True, split="train"), key=lambda s: len(s.words))
    frames = {frame.predicate: frame for frame in longest.labelled_frames}
    while len(frames) < 35:
        word = min(set(range(len(longest.words))) - set(frames))
        frames[word] = Frame(word, roleset="be.01")
    batch = [replace(longest, frames=tuple(frames[w] for w in sorted(frames)), source=None)] * 4
    method = f"srl.methods.hybrid_hdp(parsers, treebanks){added}"
    embedding = "srl.embeddings.learned(300) + srl.embeddings.characters()"
    training = "srl.training.xia() { reader: {} }"
    return _config(setting, folder, batch, True, method, embedding, training)


def _config(
    setting: Setting,
    folder: Path,
    sentences: list[Sentence],
    spans: bool,
    method: str,
    embedding: str,
    training: str,
) -> dict[str, Any]:
    """`method` may use `treebanks`, and `parsers`: the paper's, after one epoch on a sample."""
    layout = "conll2005" if spans else "conll2009"
    write_corpus(folder / "train", sentences, layout)
    corpus = {"reader": {"type": f"srl_{layout}"}, "train": str(folder / "train"), "dev": None}
    treebanks = {name: str(_treebank_sample(setting, name)) for name in ("ud", "sd")}
    return setting.evaluated(f"""
        local treebanks = {json.dumps(treebanks)};
        local parser(file) = srl.experiment(
          srl.methods.biaffine_parser,
          srl.embeddings.learned(300) + srl.embeddings.characters(),
          srl.corpora.treebank(file, null),
          srl.training.parser(max_steps=20) {{ batches: {{ max_words: 300 }} }},
        ) {{ trainer+: {{ step_patience: null, num_epochs: 1 }} }};
        local parsers = std.mapWithKey(function(_, file) parser(file), treebanks);
        local corpus = {json.dumps(corpus)} + {{ language: 'en', tests: [] }};
        srl.experiment({method}, {embedding}, corpus, {training})
    """)


def _treebank_sample(setting: Setting, name: str) -> Path:
    if not (path := setting.scratch / f"{name}.conllu").exists():
        location = setting.evaluated(f"srl.corpora.ewt_spans.treebanks.{name}.dev")
        write_corpus(path, [s for s in read_location(location) if len(s.words) > 5], "conllu")
    return path
