"""`allennlp srl-compact`."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.archive.compaction import compact_archive
from srl_plugins.commands.common import SrlCommand
from srl_plugins.commands.output_checks import check_output


@Subcommand.register("srl-compact")
class Compact(SrlCommand):
    """Copy an SRL archive with 8-bit weights, at about a quarter of the size."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("archive", help="a model.tar.gz")
        parser.add_argument("output", type=Path, help="the new archive")
        parser.add_argument(
            "--average-with",
            nargs="+",
            default=[],
            metavar="ARCHIVE",
            help="earlier stages of the same model's training; the copy has their mean weights",
        )

    def run(self, args: argparse.Namespace) -> None:
        check_output(args.output, [args.archive, *args.average_with])
        compact_archive(args.archive, args.output, args.average_with)
        print(f"{args.output} has {args.output.stat().st_size / 1e6:.1f} MB.")
