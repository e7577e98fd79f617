"""The ready model as users meet it: beside another job, as a table, and as a service."""

import asyncio
import csv
import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from statistics import quantiles
from urllib.parse import urlparse

import psutil

import srl_plugins
from benchmarks.commands import run_command
from benchmarks.rounds import seconds
from benchmarks.setting import ALLENNLP, Setting
from srl_plugins.corpus.formats import conllu
from srl_plugins.dataset_readers import read_location
from srl_plugins.reports.rendering import Table

_CLIENTS = 32


def texts_of(setting: Setting) -> list[str]:
    return [conllu.comment(own, "text") or "" for own in read_location(setting.treebank("test"))]


def sharing(setting: Setting) -> Iterator[Table]:
    source = setting.scratch / "texts.txt"
    source.write_text("\n".join(texts_of(setting)), encoding="utf-8")

    def slowest(jobs: int) -> float:
        outputs = (setting.scratch / f"{job}-of-{jobs}.csv" for job in range(jobs))
        label = [
            *ALLENNLP,
            "srl-label",
            str(source),
            "--lines",
            "--cuda-device",
            "-1",
            "--output-file",
        ]
        with ThreadPoolExecutor(jobs) as pool:
            return max(pool.map(lambda output: run_command([*label, str(output)])[0], outputs))

    alone, together = slowest(1), slowest(2)
    row = [f"{alone:.1f}", f"{together:.1f}", f"{together / alone:.2f}"]
    yield Table("Seconds of srl-label on the test set", ["alone", "beside another", "×"], [row])


def _pipe_rate(setting: Setting, texts: Sequence[str]) -> float:
    srl = srl_plugins.load(cuda_device=setting.cuda_device)
    times = [seconds(lambda: list(srl.pipe(texts))) for _ in range(2)]
    return len(texts) / min(times)


def table(setting: Setting) -> Iterator[Table]:
    """The rate is that of the long input, without the time of the command's start."""
    texts, measured = texts_of(setting), []
    for count in 1, len(texts), 10 * len(texts):
        with (source := setting.scratch / "texts.csv").open(
            "w", encoding="utf-8", newline=""
        ) as file:
            csv.writer(file).writerows([["id", "text"], *enumerate(islice(cycle(texts), count))])
        options = (
            "--output-file",
            setting.scratch / "frames.csv",
            "--cuda-device",
            setting.cuda_device,
        )
        measured.append(run_command([*ALLENNLP, "srl-label", *map(str, (source, *options))]))
    (start, _), (_, short_gb), (long_time, long_gb) = measured
    rate, of_pipe = 10 * len(texts) / (long_time - start), _pipe_rate(setting, texts)
    headers = ["", "sentences/s", "of pipe", "peak GB", "with ten times the input"]
    row = ["srl-label", f"{rate:.0f}", f"{rate / of_pipe:.0%}", f"{short_gb:.2f}", f"{long_gb:.2f}"]
    yield Table(f"CSV to CSV; pipe labels {of_pipe:.0f} sentences a second", headers, [row])


def service(setting: Setting) -> Iterator[Table]:
    """Each client sends one sentence, waits for the answer, and sends the next."""
    texts, rows = texts_of(setting), []
    of_pipe = _pipe_rate(setting, texts)
    command = [*ALLENNLP, "serve", "-p", "0", "--cuda-device", str(setting.cuda_device)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            port = urlparse(server.stdout.readline().split()[-1]).port or 0
            for clients, some in (1, texts[::10]), (_CLIENTS, texts):
                start = time.perf_counter()
                waits, statuses = zip(*asyncio.run(_load(port, clients, some)), strict=True)
                rate = len(some) / (time.perf_counter() - start)
                latencies = (f"{1000 * quantiles(waits, n=100)[at]:.0f}" for at in (49, 98))
                failed = sum(status != 200 for status in statuses)
                memory = f"{psutil.Process(server.pid).memory_info().rss / 1e9:.2f}"
                rows.append(
                    [clients, f"{rate:.0f}", f"{rate / of_pipe:.0%}", *latencies, failed, memory]
                )
        finally:
            server.terminate()
    headers = ["clients", "requests/s", "of pipe", "median ms", "99th percentile", "failed", "GB"]
    yield Table(f"The service; pipe labels {of_pipe:.0f} sentences a second", headers, rows)


async def _load(port: int, clients: int, texts: Sequence[str]) -> list[tuple[float, int]]:
    """Each request's seconds and status. A full HTTP client would take the server's cores."""
    waiting, answers = iter(texts), []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for text in waiting:
            body, start = json.dumps({"sentence": text}).encode(), time.perf_counter()
            head = (
                f"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
            )
            writer.write(head.encode() + body)
            reply = (await reader.readuntil(b"\r\n\r\n")).lower().split()
            await reader.readexactly(int(reply[reply.index(b"content-length:") + 1]))
            answers.append((time.perf_counter() - start, int(reply[1])))
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return answers
