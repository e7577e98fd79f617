"""`srl-score` against `srl-eval.pl`, and the time of the significance tests."""

import contextlib
import io
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import resources

from allennlp.commands import parse_args

from benchmarks.rounds import Case, Figures, interleaved, seconds
from benchmarks.setting import Setting
from srl_plugins.corpus import Sentence, write_corpus
from srl_plugins.reports.rendering import Table


def speed(setting: Setting) -> Iterator[Table]:
    train, dev = (setting.sentences(spans=True, split=split) for split in ("train", "dev"))
    corpora = {"train": train, "dev": dev, "a": _thinned(dev, 4), "b": _thinned(dev, 5)}
    files = {name: str(setting.scratch / f"{name}.props") for name in corpora}
    for name, sentences in corpora.items():
        write_corpus(files[name], sentences, "props")
    cases: dict[str, Case] = {
        "srl-eval.pl, training file": partial(_perl, files["train"]),
        "srl-score, training file": partial(_command, "srl-score", files["train"], files["train"]),
        "srl-compare, 10,000 trials on dev": partial(
            _command, "srl-compare", files["dev"], files["a"], files["b"], "--trials", "10000"
        ),
    }
    rows = [[name, f"{own['time']:.2f}"] for name, own in interleaved("Scoring", cases).items()]
    yield Table("Scoring, after start-up", ["", "seconds"], rows)


def _thinned(sentences: list[Sentence], every: int) -> list[Sentence]:
    """A system that misses the first argument of some predicates."""
    return [
        replace(
            sentence,
            frames=tuple(
                frame if frame.predicate % every else replace(frame, arguments=frame.arguments[1:])
                for frame in sentence.labelled_frames
            ),
        )
        for sentence in sentences
    ]


def _perl(file: str) -> Iterator[Figures]:
    script = resources.files("allennlp_models") / "structured_prediction/tools/srl-eval.pl"
    run = partial(
        subprocess.run, ["perl", str(script), file, file], capture_output=True, check=True
    )
    while True:
        yield {"time": seconds(run)}


def _command(*arguments: str) -> Iterator[Figures]:
    sys.argv = ["allennlp", *arguments]
    _, args = parse_args()
    while True:
        with contextlib.redirect_stdout(io.StringIO()):
            time = seconds(partial(args.func, args))
        yield {"time": time}
