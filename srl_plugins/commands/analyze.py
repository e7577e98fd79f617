"""`allennlp srl-analyze`."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Optional

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from srl_plugins import analysis
from srl_plugins.commands import common
from srl_plugins.models.dependency.mixture import MixtureModel
from srl_plugins.reports import plots
from srl_plugins.reports import score_tables as tables
from srl_plugins.reports.rendering import Table
from srl_plugins.reports.score_tables import Result


@Subcommand.register("srl-analyze")
class Analyze(common.SrlCommand):
    """Describe a corpus, a mixture model's components, or a system's errors."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        analyses = parser.add_subparsers(title="analyses", required=True, dest="analysis")

        def add(
            name: str,
            compute: Callable[[argparse.Namespace], Result],
            to_tables: Callable[[Result], Iterable[Table]],
            draw: Optional[Callable[[Result, Path], None]] = None,
        ) -> argparse.ArgumentParser:
            own = analyses.add_parser(name, description=compute.__doc__, help=compute.__doc__)
            own.set_defaults(compute=compute, tables=to_tables, draw=draw, plot=None)
            common.add_output_options(own, reads_corpora=compute is not _components)
            if draw:
                common.add_plot_option(own, "--plot", "the result")
            return own

        add("statistics", _statistics, tables.statistics_tables).add_argument("corpus")
        hops = add("hop-patterns", _hop_patterns, tables.hop_tables, plots.plot_hop_information)
        hops.add_argument("corpus", help="with dependency roles and trees")
        components = add("components", _components, tables.component_tables)
        components.add_argument("archive", help="of a mixture model")
        for own in hops, components:
            own.add_argument("--max-up", type=common.at_least(0), default=5, help="steps shown")
            own.add_argument("--max-down", type=common.at_least(0), default=3, help="steps shown")
        oracle = add("oracle", _oracle, tables.oracle_tables, plots.plot_oracle)
        oracle.add_argument("gold")
        oracle.add_argument("systems", nargs="+", metavar="system", help="[NAME=]FILE")
        confusion = add("confusion", _confusion, tables.confusion_tables, plots.plot_confusion)
        confusion.add_argument("gold")
        confusion.add_argument("system")

    def run(self, args: argparse.Namespace) -> None:
        result = args.compute(args)
        if args.plot:
            args.draw(result, args.plot)
        common.show(args, result, args.tables)


def _statistics(args: argparse.Namespace) -> Result:
    """Count a corpus's sentences, predicates and roles."""
    return analysis.corpus_statistics(common.read(args.corpus, args.encoding))


def _hop_patterns(args: argparse.Namespace) -> Result:
    """The mutual-information gain of each hop pattern (Chen et al., figure 3)."""
    sentences = common.read(args.corpus, args.encoding)
    return analysis.hop_information(sentences, args.max_up, args.max_down)


def _components(args: argparse.Namespace) -> Result:
    """Which component each hop pattern selects (Chen et al., table 3)."""
    model = load_archive(args.archive).model
    if not isinstance(model, MixtureModel):
        raise ConfigurationError(f"{args.archive} holds no srl_mixture model.")
    return {"patterns": model.component_table(args.max_up, args.max_down)}


def _oracle(args: argparse.Namespace) -> Result:
    """Span F1 after each of seven oracle corrections (Xia et al., figure 4)."""
    gold = common.read(args.gold, args.encoding)
    systems = {
        name: analysis.oracle_corrections(gold, common.read(location, args.encoding))
        for name, location in common.named(args.systems).items()
    }
    return {"systems": systems}


def _confusion(args: argparse.Namespace) -> Result:
    """Which roles are taken for which."""
    gold, system = (common.read(side, args.encoding) for side in (args.gold, args.system))
    return {"confusion": analysis.role_confusion(gold, system)}
