"""`python -m benchmarks FOLDER`: measures everything, and prints Markdown tables."""

import argparse
import logging
from pathlib import Path

from benchmarks import (
    commands,
    prediction,
    products,
    ready_model,
    scoring,
    splitting,
    srl_bert,
    training,
)
from benchmarks.setting import MODELS, Setting
from srl_plugins.reports.rendering import render_tables

SECTIONS = {
    "prediction": prediction.speed,
    "accuracy": prediction.accuracy,
    "ready": ready_model.scores,
    "incumbent": srl_bert.scores,
    "splitting": splitting.errors,
    "sharing": products.sharing,
    "table": products.table,
    "service": products.service,
    "training": training.against_srl_bert,
    "models": training.every_model,
    "frozen": training.frozen_encoder,
    "long-batch": training.long_batch,
    "start": commands.start_up,
    "latency": commands.latency,
    "scaling": commands.scaling,
    "scoring": scoring.speed,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="holds the runs span_fast and mixture_fast; missing ones train"
    )
    parser.add_argument("--device", type=int, default=-1, help="a GPU's number, or -1 for the CPU")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument(
        "--models", nargs="+", default=MODELS, help="those runs' names, or any archives"
    )
    parser.add_argument(
        "--against",
        metavar="COMMAND",
        help="another installation's allennlp, to time its start too",
    )
    args = parser.parse_args()
    logging.basicConfig(level=logging.WARNING)
    setting = Setting(args.folder.resolve(), args.device, tuple(args.models), args.against)
    setting.train_missing_recipes()
    print(setting.description(), end="\n\n")
    for name in args.only:
        print(render_tables(SECTIONS[name](setting), "markdown"), flush=True)


if __name__ == "__main__":
    main()
