"""`python -m benchmarks.gpu_report FILE`: the CUDA tests and a GPU benchmark, as a report to send.

It needs no corpus and no network. The report names the hardware and versions, and has the tests'
summary. Read it before you send it: a failure's message may show a path.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import torch
from tqdm import tqdm
from transformers import BertConfig

import srl_plugins
from benchmarks.rounds import ROUNDS, seconds
from benchmarks.setting import CONFIGS, Setting
from srl_plugins.corpus import read_corpus
from srl_plugins.modules.embedders.bert import Bert
from srl_plugins.reports.rendering import Table

GOAL = 10_000

_ROOT = CONFIGS.parent


def rates(cuda_device: int, count: int) -> Table:
    texts, rows = list(islice(cycle(_texts()), count)), []
    for precision in tqdm(["float32", "bfloat16"], "GPU benchmark"):
        srl = srl_plugins.load(cuda_device=cuda_device, precision=precision)
        label = partial(_label, srl, texts)
        label()
        alone = median(seconds(label) for _ in range(ROUNDS))
        with _base_size_work(srl.predictor._model):
            label()
            larger = median(seconds(label) for _ in range(ROUNDS))
        one = median(seconds(partial(srl, text)) for text in texts[:50])
        rows.append(
            [precision, f"{count / alone:.0f}", f"{count / larger:.0f}", f"{1000 * one:.1f}"]
        )
    words = sum(len(text.split()) for text in texts) / count
    title = f"Sentences a second from raw text, at {words:.1f} words each; the goal is {GOAL:,}"
    headers = ["", "srl://en", "with a base-size encoder too", "one sentence, ms"]
    return Table(title, headers, rows)


def _texts() -> list[str]:
    """The fixtures' short sentences, joined by ones, twos and threes."""
    clauses = [" ".join(s.words[:-1]) for s in read_corpus(_ROOT / "fixtures/span/train.conll05")]
    runs = (clauses[at : at + size] for size in (1, 2, 3) for at in range(len(clauses)))
    return [", and ".join(run) + "." for run in runs]


def _label(srl: srl_plugins.Labeller, texts: list[str]) -> None:
    srl.predictor.predict_batch_json({"sentence": text} for text in texts)


@contextmanager
def _base_size_work(model: Any) -> Iterator[None]:
    """A random encoder also reads each batch. Alone, it would give no real frames to decode."""
    small = next(module for module in model.modules() if isinstance(module, Bert))
    large = Bert(BertConfig()).to(next(model.parameters()).device).eval()

    def also(_module: Bert, _args: Any, options: dict[str, Any]) -> None:
        large(input_ids=options["attention_mask"], attention_mask=options["attention_mask"])

    with small.register_forward_pre_hook(also, with_kwargs=True):
        yield


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu_report", description=__doc__)
    parser.add_argument("report", type=Path, help="the Markdown file to write")
    parser.add_argument("--sentences", type=int, default=20_000, help="to label in each round")
    args = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("torch finds no GPU. Check that it is a CUDA build, and that nvidia-smi works.")
    machine = f"{Setting(Path(), 0).description()} CUDA {torch.version.cuda}."
    print("Running the CUDA tests, which takes some minutes.", file=sys.stderr)
    command = [sys.executable, "-m", "pytest", "-m", "gpu", "-q", "--tb=line", "--show-capture=no"]
    tests = subprocess.run(command, cwd=_ROOT, capture_output=True, text=True, check=False)
    report = f"# GPU report\n\n{machine}\n\n```\n{tests.stdout}```\n\n"
    args.report.write_text(report, encoding="utf-8")  # in case the benchmark fails
    args.report.write_text(report + rates(0, args.sentences).render("markdown"), encoding="utf-8")
    print(f"The report is {args.report}.")
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
