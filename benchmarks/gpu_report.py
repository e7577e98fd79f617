"""`python -m benchmarks.gpu_report FILE`: the CUDA tests and a GPU benchmark, as a report to send.

It needs no corpus and no network. The report names the hardware and versions, and has the tests'
summary. Read it before you send it: a failure's message may show a path.
"""

import argparse
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path

import joblib
import torch

from benchmarks.gpu_rates import fixture_texts, rates
from benchmarks.setting import CONFIGS, Setting

_ROOT = CONFIGS.parent
_MOST_PROCESSES = 8


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu_report", description=__doc__)
    parser.add_argument("report", type=Path, help="the Markdown file to write")
    parser.add_argument("--sentences", type=int, default=8192, help="to label in each round")
    parser.add_argument("--text", type=Path, help="a file with a sentence on each line")
    parser.add_argument(
        "--processes",
        type=int,
        default=min(_MOST_PROCESSES, joblib.cpu_count()),
        help="that share the GPU in the last row",
    )
    args = parser.parse_args()
    lines = args.text.read_text(encoding="utf-8").splitlines() if args.text else fixture_texts()
    texts = list(islice(cycle(filter(str.strip, lines)), args.sentences))
    if not torch.cuda.is_available():
        sys.exit("torch finds no GPU. Check that it is a CUDA build, and that nvidia-smi works.")
    machine = f"{Setting(Path(), 0).description()} CUDA {torch.version.cuda}."
    print("Running the CUDA tests, which takes some minutes.", file=sys.stderr)
    command = [sys.executable, "-m", "pytest", "-m", "gpu", "-q", "--tb=line", "--show-capture=no"]
    tests = subprocess.run(command, cwd=_ROOT, capture_output=True, text=True, check=False)
    report = f"# GPU report\n\n{machine}\n\n```\n{tests.stdout}```\n\n"
    args.report.write_text(report, encoding="utf-8")  # in case the benchmark fails
    report += rates(0, texts, args.processes).render("markdown")
    args.report.write_text(report, encoding="utf-8")
    print(f"The report is {args.report}.")
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
