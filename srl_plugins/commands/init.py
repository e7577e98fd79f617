"""`allennlp srl-init`."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.commands.common import SrlCommand
from srl_plugins.starter_kit import copy_kit


@Subcommand.register("srl-init")
class Init(SrlCommand):
    """Copy the SRL configs and fixtures into a folder."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="created if need be")

    def run(self, args: argparse.Namespace) -> None:
        for path in copy_kit(args.folder):
            print(f"Kept {path}, which differs from this release's copy.")
        print(f"The configs and fixtures are in {args.folder.resolve()}. From there, try:")
        print("    allennlp train fixtures/configs/mixture.jsonnet -s out")
