"""`allennlp srl-compare`."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError

from srl_plugins.analysis import compare
from srl_plugins.analysis.comparison import METRICS
from srl_plugins.archive.locations import is_archive
from srl_plugins.commands import common
from srl_plugins.corpus import Sentence
from srl_plugins.corpus.files import corpus_files
from srl_plugins.experiments.outputs import (
    archive_files,
    archive_predictions,
    run_folders,
    run_predictions,
)
from srl_plugins.reports import plots
from srl_plugins.reports import score_tables as tables


@Subcommand.register("srl-compare")
class Compare(common.SrlCommand):
    """Test whether systems differ from a baseline, over sentences and over seeds."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        runs = (
            "[NAME=] and predictions, an archive or a run's folder; or a folder or quoted glob, "
            "with one for each seed"
        )
        parser.add_argument("gold", help="a corpus in any format")
        parser.add_argument("baseline", help=runs)
        parser.add_argument("systems", nargs="+", metavar="system", help="likewise")
        parser.add_argument(
            "--metric",
            choices=METRICS,
            default="official",
            help="for dependency SRL, 'arguments' leaves out the senses, as Chen et al.'s LAS does",
        )
        parser.add_argument(
            "--trials", type=common.at_least(1), default=10_000, help="of each test"
        )
        parser.add_argument("--seed", type=common.at_least(0), default=0, help="of the trials")
        common.add_bins_option(parser)
        common.add_device_option(parser)
        common.add_plot_option(parser, "--plot", "the relative scores by distance")
        common.add_plot_option(parser, "--box-plot", "each system's scores across seeds")
        common.add_plot_option(parser, "--overlap-plot", "Binary, Proportional and Exact F1")
        common.add_output_options(parser)

    def run(self, args: argparse.Namespace) -> None:
        def lazily(path: object) -> Iterator[Sentence]:
            yield from common.read(str(path), args.encoding)

        if is_archive(args.gold):
            raise ConfigurationError(
                f"{args.gold} is a model. Give the corpus first, and then the models to compare."
            )
        gold = common.read(args.gold, args.encoding)
        systems: dict[str, dict[str, Iterable[Sentence]]] = {}
        for name, location in common.named([args.baseline, *args.systems]).items():
            outputs: Iterable[Iterable[Sentence]]
            paths: Sequence[str | Path]
            if is_archive(location):
                paths = archives = archive_files(location)
                outputs = (archive_predictions(path, gold, args.cuda_device) for path in archives)
            elif folders := run_folders(location):
                paths = folders
                outputs = (run_predictions(folder, gold, args.cuda_device) for folder in folders)
            else:
                outputs = map(lazily, paths := corpus_files(location))
            systems[name] = dict(zip(common.short_names(paths), outputs, strict=True))
        result = compare(gold, systems, args.metric, args.trials, args.seed, args.bins)
        if args.overlap_plot:
            plots.plot_overlap(result, args.overlap_plot)
        if args.plot:
            plots.plot_relative_distances(result, args.plot)
        if args.box_plot:
            plots.plot_seeds(result, args.box_plot)
        common.show(args, result, tables.comparison_tables)
