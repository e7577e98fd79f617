"""`allennlp srl-ensemble`."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.commands.common import SrlCommand
from srl_plugins.commands.output_checks import check_output
from srl_plugins.training.ensembling import write_ensemble


@Subcommand.register("srl-ensemble")
class Ensemble(SrlCommand):
    """Join several models into one archive, which predicts from their mean probabilities."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("archives", nargs="+", metavar="archive", help="the first finds the predicates")
        add("--output-file", type=Path, required=True, help="the archive to write")
        add("--weights", type=float, nargs="+", help="one for each archive; equal by default")

    def run(self, args: argparse.Namespace) -> None:
        check_output(args.output_file, args.archives)
        write_ensemble(args.archives, args.output_file, args.weights)
        print(f"{args.output_file}: {len(args.archives)} models")
