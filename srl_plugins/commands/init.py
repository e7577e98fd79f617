"""`allennlp srl-init`."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.starter_kit import copy_kit


@Subcommand.register("srl-init")
class Init(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Copy the SRL configs and fixtures into a folder."
        subparser = parser.add_parser(self.name, description=summary, help=summary)
        subparser.add_argument("folder", type=Path, help="created if need be")
        subparser.set_defaults(func=_run)
        return subparser


def _run(args: argparse.Namespace) -> None:
    for path in copy_kit(args.folder):
        print(f"Kept {path}, which differs from this release's copy.")
    print(f"The configs and fixtures are in {args.folder}. From there, try:")
    print("    allennlp train fixtures/configs/mixture.jsonnet -s out")
