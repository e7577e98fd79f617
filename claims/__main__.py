"""`python -m claims`: trains the runs that have no record yet, or rebuilds the tables and plots."""

import argparse
import logging
from pathlib import Path

from claims.page import rebuild_page
from claims.records import CHEN_RECIPES, RECIPES, record_hop_information, record_missing_runs
from claims.vectors import VECTORS, write_vectors


def main() -> None:
    parser = argparse.ArgumentParser("python -m claims", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="train, evaluate and record; it resumes if interrupted")
    run.add_argument("folder", type=Path, help="for logs, archives and predictions")
    run.add_argument("--only", nargs="+", choices=RECIPES, default=list(RECIPES))
    commands.add_parser("report", help="rewrite the tables and plots of docs/claims.md")
    args = parser.parse_args()
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    logging.getLogger("srl_plugins.experiments").setLevel(logging.INFO)
    if args.command == "report":
        rebuild_page()
        return
    for language in CHEN_RECIPES:
        record_hop_information(language)
    for name in args.only:
        if name.startswith("xia") and not VECTORS.exists():
            write_vectors()
        record_missing_runs(name, args.folder / name)


if __name__ == "__main__":
    main()
