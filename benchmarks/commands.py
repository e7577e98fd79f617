"""`allennlp predict` as a process: its start, long streams and long sentences."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from statistics import median
from typing import Any

from tqdm import tqdm

from benchmarks.inputs import raw_inputs
from benchmarks.rounds import ROUNDS, gigabytes
from benchmarks.setting import ALLENNLP, Setting
from srl_plugins.reports.rendering import Table

_ONE_SENTENCE = [{"sentence": "The baker sold warm bread to a sailor."}]
_LOAD_ENCODER = """import sys, torch, transformers
transformers.AutoTokenizer.from_pretrained(sys.argv[1], local_files_only=True)
transformers.AutoModel.from_pretrained(sys.argv[1], local_files_only=True).to(sys.argv[2])"""
_SHORT_STREAM = 4000


def start_up(setting: Setting) -> Iterator[Table]:
    floor = "import torch, load the encoder"
    commands = {floor: [sys.executable, "-c", _LOAD_ENCODER, setting.encoder, str(setting.device)]}
    commands |= {model: _predict(setting, model, _ONE_SENTENCE) for model in setting.models}
    rounds = [
        {name: run_command(command)[0] for name, command in commands.items()}
        for _ in tqdm(range(ROUNDS), "Start-up")
    ]
    times = {name: median(own[name] for own in rounds) for name in commands}
    rows = [[name, f"{own:.1f}", f"{own / times[floor]:.2f}"] for name, own in times.items()]
    yield Table("allennlp predict on one sentence", ["", "seconds", "×"], rows)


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
    """Seconds, and peak GB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return time.perf_counter() - start, gigabytes(usage)
