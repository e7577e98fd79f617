"""Running several cases in turn, each in a process of its own."""

import logging
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from statistics import median

import psutil
import torch
from allennlp.common.util import peak_cpu_memory
from tqdm import tqdm

ROUNDS = 3

Figures = dict[str, float]
Case = Callable[[], Iterator[Figures]]
"""A generator that sets itself up, and then measures once for each round."""

_running: Iterator[Figures]


def interleaved(title: str, cases: Mapping[str, Case], rounds: int = ROUNDS) -> dict[str, Figures]:
    """The median of each figure, and the peak memory `gb`. Only one case runs at any moment."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    if can_fork:
        context.set_forkserver_preload(["benchmarks.training"])
    measured: dict[str, list[Figures]] = {name: [] for name in cases}
    with ExitStack() as stack, tqdm(desc=title, total=rounds * len(cases)) as progress:
        processes = {
            name: stack.enter_context(ProcessPoolExecutor(1, context, _start, (case,)))
            for name, case in cases.items()
        }
        for _ in range(rounds):
            for name, process in processes.items():
                measured[name].append(process.submit(_measure).result())
                progress.update()
    return {
        name: {key: median(row[key] for row in rows) for key in rows[0]} | {"gb": rows[-1]["gb"]}
        for name, rows in measured.items()
    }


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def _start(case: Case) -> None:
    global _running
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115, PTH123 (progress bars; errors are raised)
    logging.disable(logging.WARNING)
    _running = case()


def _measure() -> Figures:
    figures = next(_running)
    if torch.cuda.is_initialized():
        return figures | {"gb": torch.cuda.max_memory_allocated() / 1e9}
    on_windows = getattr(psutil.Process().memory_info(), "peak_wset", 0)
    return figures | {"gb": (on_windows or peak_cpu_memory()[0]) / 1e9}
