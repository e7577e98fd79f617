"""`allennlp predict` as a process: its start, long streams and long sentences."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, cycle, islice
from statistics import median, quantiles
from typing import Any

import psutil
from tqdm import tqdm

import srl_plugins
from benchmarks.inputs import raw_inputs
from benchmarks.rounds import seconds
from benchmarks.setting import ALLENNLP, READY, Setting
from srl_plugins.reports.rendering import Table

_ONE_SENTENCE = [{"sentence": "The baker sold warm bread to a sailor."}]
# One start may take a third longer than the next.
_START_ROUNDS = 9
_SHORT_STREAM = 4000
_SAMPLING_SECONDS = 0.02


def start_up(setting: Setting) -> Iterator[Table]:
    floor = "import torch and spaCy"
    commands = {floor: [sys.executable, "-c", "import torch, spacy; spacy.blank('en')"]}
    commands |= {model: _predict(setting, model, _ONE_SENTENCE) for model in setting.models}
    if setting.other_command:
        arguments = _predict(setting, READY, _ONE_SENTENCE)[len(ALLENNLP) + 2 :]
        commands["the other installation"] = [setting.other_command, "predict", READY, *arguments]
    rounds = [
        {name: run_command(command)[0] for name, command in commands.items()}
        for _ in tqdm(range(_START_ROUNDS), "Start-up")
    ]
    times = {name: median(own[name] for own in rounds) for name in commands}
    rows = [[name, f"{own:.2f}", f"{own / times[floor]:.2f}"] for name, own in times.items()]
    yield Table("allennlp predict on one sentence", ["", "seconds", "×"], rows)


def latency(setting: Setting) -> Iterator[Table]:
    """Every tenth test sentence alone, after as many dev sentences."""
    rows = []
    for model in setting.models:
        label = srl_plugins.load(setting.archive(model), setting.cuda_device).predictor.predict
        for split in "dev", "test":
            texts = [item["sentence"] for item in raw_inputs(setting, split)[::10]]
            times = [1000 * seconds(partial(label, text)) for text in texts]
        shortest = median(1000 * seconds(partial(label, "Owls hunt.")) for _ in range(20))
        figures = shortest, median(times), quantiles(times, n=20)[-1]
        rows.append([model, *(f"{figure:.1f}" for figure in figures)])
    headers = ["", "two words", "median", "95th percentile"]
    yield Table("Milliseconds for one sentence in a loaded model", headers, rows)


def scaling(setting: Setting) -> Iterator[Table]:
    """One run of each. Times are without that of the start."""
    texts, numbers = [item["sentence"] for item in raw_inputs(setting, "test")], count()
    stream = [
        {"sentence": f"{text} Ask zq{next(numbers)} and xv{next(numbers)}."}
        for text in islice(cycle(texts), 10 * _SHORT_STREAM)
    ]
    words = ["They", "sold", "some", "bread", "and"] * 200
    long = [{"tokens": words, "predicates": list(range(1, len(words), 5))}]
    rows = []
    for model in tqdm(setting.models, "Scaling"):
        (start, _), (short_time, short_gb), (long_time, long_gb), (_, sentence_gb) = (
            run_command(_predict(setting, model, inputs))
            for inputs in (_ONE_SENTENCE, stream[:_SHORT_STREAM], stream, long)
        )
        time_ratio = (long_time - start) / (short_time - start)
        figures = long_time - start, time_ratio, long_gb, long_gb / short_gb, sentence_gb
        rows.append([model, *(f"{figure:.2f}" for figure in figures)])
    title = f"{len(stream):,} lines with ever new words, against a tenth of them"
    headers = ["", "seconds", "×", "peak GB", "×", "1,000 words, 200 predicates: peak GB"]
    yield Table(title, headers, rows)


def _predict(setting: Setting, model: str, inputs: Sequence[dict[str, Any]]) -> list[str]:
    source = setting.scratch / "inputs.jsonl"
    source.write_text("".join(json.dumps(item) + "\n" for item in inputs), encoding="utf-8")
    options = (
        "--output-file",
        setting.scratch / "frames.jsonl",
        "--cuda-device",
        setting.cuda_device,
    )
    return [
        *ALLENNLP,
        "predict",
        *map(str, (setting.archive(model), source, *options)),
        "--silent",
    ]


def run_command(command: list[str]) -> tuple[float, float]:
    """Seconds, and the most GB that it was seen to hold."""
    start = time.perf_counter()
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(_SAMPLING_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 1e9
