"""`allennlp srl-score`."""

import argparse

from allennlp.commands import Subcommand

from srl_plugins.analysis import score
from srl_plugins.commands import common
from srl_plugins.reports import plots
from srl_plugins.reports import score_tables as tables


@Subcommand.register("srl-score")
class Score(common.SrlCommand):
    """Score any system's output as eval09.pl or srl-eval.pl does, and in more detail."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("gold", help="a corpus in any format")
        parser.add_argument("system", help="the same sentences, or the output of predict")
        common.add_bins_option(parser)
        common.add_plot_option(parser, "--plot", "the scores by distance")
        common.add_plot_option(parser, "--overlap-plot", "Binary, Proportional and Exact F1")
        common.add_output_options(parser)

    def run(self, args: argparse.Namespace) -> None:
        gold, system = (common.read(side, args.encoding) for side in (args.gold, args.system))
        result = score(gold, system, args.bins)
        if args.overlap_plot:
            plots.plot_overlap(result, args.overlap_plot)
        if args.plot:
            plots.plot_distances(result, args.plot)
        common.show(args, result, tables.score_tables)
