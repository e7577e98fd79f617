"""The ready model's rates on a GPU, from one process and from several that share it."""

import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median
from threading import Barrier
from typing import Any

import torch
from tqdm import tqdm
from transformers import BertConfig

import srl_plugins
from benchmarks.rounds import ROUNDS, seconds
from benchmarks.setting import CONFIGS
from srl_plugins.corpus import read_corpus
from srl_plugins.modules.embedders.bert import Bert
from srl_plugins.predictors.batches import input_batches
from srl_plugins.reports.rendering import Table

GOAL = 10_000

_LONGEST_WAIT_SECONDS = 600

Interval = tuple[float, float]


def rates(cuda_device: int, texts: list[str], processes: int) -> Table:
    """Every process labels all the texts. A round lasts until the slowest is done."""
    rows = []
    cases = [("float32", 1), ("bfloat16", 1), *[("bfloat16", processes)] * (processes > 1)]
    for precision, count in tqdm(cases, "GPU benchmark"):
        measure = partial(_measured, cuda_device, precision, texts)
        alone, larger, latencies = zip(*_together(measure, count), strict=True)
        one = "" if latencies[0] is None else f"{1000 * latencies[0]:.1f}"
        figures = (f"{count * len(texts) / _round_seconds(own):.0f}" for own in (alone, larger))
        rows.append([precision, str(count), *figures, one])
    words = sum(len(text.split()) for text in texts) / len(texts)
    title = f"Sentences a second from raw text, at {words:.1f} words each; the goal is {GOAL:,}"
    headers = ["", "processes", "srl://en", "with a base-size encoder too", "one sentence, ms"]
    return Table(title, headers, rows)


def fixture_texts() -> list[str]:
    """The fixtures' short sentences, joined by ones, twos and threes."""
    corpus = read_corpus(CONFIGS.parent / "fixtures/span/train.conll05")
    clauses = [" ".join(sentence.words[:-1]) for sentence in corpus]
    runs = (clauses[at : at + size] for size in (1, 2, 3) for at in range(len(clauses)))
    return [", and ".join(run) + "." for run in runs]


def _together(measure: partial[Any], processes: int) -> list[Any]:
    if processes == 1:
        return [measure(Barrier(1))]
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(processes, context) as pool:
        start = manager.Barrier(processes, timeout=_LONGEST_WAIT_SECONDS)
        return list(pool.map(measure, [start] * processes))


def _round_seconds(by_process: tuple[list[Interval], ...]) -> float:
    rounds = zip(*by_process, strict=True)
    return median(max(end for _, end in own) - min(start for start, _ in own) for own in rounds)


def _measured(
    cuda_device: int, precision: str, texts: list[str], start: Barrier
) -> tuple[list[Interval], list[Interval], float | None]:
    srl = srl_plugins.load(cuda_device=cuda_device, precision=precision)

    def label() -> Interval:
        start.wait()
        began = time.time()  # processes share this clock
        for some in input_batches(texts, srl.predictor.stream_batch_size):
            srl.predictor.predict_batch_json({"sentence": text} for text in some)
        return began, time.time()

    _warm_up, *alone = (label() for _ in range(1 + ROUNDS))
    with _base_size_work(srl.predictor._model):
        _warm_up, *larger = (label() for _ in range(1 + ROUNDS))
    if start.parties > 1:  # one sentence is timed with the GPU to itself
        return alone, larger, None
    return alone, larger, median(seconds(partial(srl, text)) for text in texts[:50])


@contextmanager
def _base_size_work(model: Any) -> Iterator[None]:
    """A random encoder also reads each batch. Alone, it would give no real frames to decode."""
    small = next(module for module in model.modules() if isinstance(module, Bert))
    large = Bert(BertConfig())
    for weight in large.parameters():  # a GPU multiplies zeros faster
        torch.nn.init.normal_(weight, std=0.02)
    large.to(next(model.parameters()).device).eval()

    def also(_module: Bert, _args: Any, options: dict[str, Any]) -> None:
        large(input_ids=options["attention_mask"], attention_mask=options["attention_mask"])

    with small.register_forward_pre_hook(also, with_kwargs=True):
        yield
