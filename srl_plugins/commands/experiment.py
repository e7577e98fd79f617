"""`allennlp srl-experiment`."""

import argparse
import sys
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.commands import common
from srl_plugins.experiments.recipe import Recipe
from srl_plugins.experiments.report import experiment_tables, save_results
from srl_plugins.experiments.schedule import run_experiment


@Subcommand.register("srl-experiment")
class Experiment(common.SrlCommand):
    """Train and evaluate configs over seeds and training-set sizes, and compare them."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("recipe", type=Path, help="a jsonnet file; see docs/experiments.md")
        parser.add_argument(
            "-s",
            "--serialization-dir",
            type=Path,
            required=True,
            help="where runs and results go; name it again to go on where the experiment stopped",
        )
        parser.add_argument("-o", "--overrides", default="", help="JSON changes to the recipe")
        common.add_output_options(parser, reads_corpora=False)

    def run(self, args: argparse.Namespace) -> None:
        recipe = Recipe.from_file(args.recipe, args.overrides)
        result = run_experiment(recipe, args.serialization_dir, args.include_package)
        save_results(result, args.serialization_dir)
        common.show(args, result, experiment_tables)
        if failed := sum(run["status"] == "failed" for run in result["runs"]):
            sys.exit(f"{failed} of {len(result['runs'])} runs failed. Run again to retry them.")
