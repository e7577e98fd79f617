"""What the commands share: reading their inputs, and printing their results."""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from allennlp.commands import Subcommand
from allennlp.common.file_utils import cached_path

from srl_plugins.commands.output_checks import check_output
from srl_plugins.corpus import CorpusError, Sentence, read_corpus
from srl_plugins.corpus.files import corpus_files
from srl_plugins.dataset_readers.corpus_locations import (
    as_configuration_error,
    local_path,
    read_location,
)
from srl_plugins.modules.inference.gpu import default_device
from srl_plugins.reports.plots import SUFFIXES
from srl_plugins.reports.rendering import STYLES, Table, render_tables
from srl_plugins.reports.score_tables import Result
from srl_plugins.scoring.distance import DEFAULT_BINS, DistanceScores
from srl_plugins.tables import RowMaker
from srl_plugins.training.digests import file_digest

_DETAILED_METRIC = re.compile(
    r"distance_\d|component_\d|[A-Z]|(predicate|las|semantic)_(precision|recall)"
)


class SrlCommand(Subcommand):
    """The subclass's docstring is the command's summary."""

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = parser.add_parser(self.name, description=self.__doc__, help=self.__doc__)
        subparser.set_defaults(func=as_configuration_error()(self._guarded_run))
        self.add_arguments(subparser)
        return subparser

    def _guarded_run(self, args: argparse.Namespace) -> None:
        plots = {key: own for key, own in vars(args).items() if key.endswith("plot")}
        for plot in plots.values():
            texts = (own for key, own in vars(args).items() if key not in plots)
            check_output(plot if isinstance(plot, Path) else None, texts)
        self.run(args)

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        raise NotImplementedError

    def run(self, args: argparse.Namespace) -> None:
        raise NotImplementedError


def add_output_options(parser: argparse.ArgumentParser, reads_corpora: bool = True) -> None:
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one JSON object, and no more")
    output.add_argument("--table", choices=STYLES, default="text", help="how to print tables")
    if reads_corpora:
        parser.add_argument("--encoding", help="of the input files, if it is not UTF-8")


def add_plot_option(parser: argparse.ArgumentParser, flag: str, subject: str) -> None:
    help_text = f"draw {subject}; FILE ends in {', '.join(SUFFIXES)}"
    parser.add_argument(flag, type=_plot_path, metavar="FILE", help=help_text)


def add_bins_option(parser: argparse.ArgumentParser) -> None:
    help_text = "each distance bin's least distance, with commas between"
    parser.add_argument("--bins", type=_bins, default=DEFAULT_BINS, help=help_text)


def add_device_option(parser: argparse.ArgumentParser) -> None:
    """Adds `--cuda-device`, or changes the one that a command of AllenNLP's has."""
    if "--cuda-device" not in parser._option_string_actions:
        parser.add_argument("--cuda-device")
    action = parser._option_string_actions["--cuda-device"]
    action.help = "a GPU's number, -1 for the CPU, or auto for a GPU if one works"
    # argparse converts a default only when it needs it, so no other run opens the GPU.
    action.type, action.default = _device_number, "auto"


def _device_number(text: str) -> int:
    if not re.fullmatch(r"auto|-?\d+", text):
        raise argparse.ArgumentTypeError("must be a number or auto")
    return default_device() if text == "auto" else int(text)


def replace_help(parser: argparse.ArgumentParser, destination: str, text: str) -> None:
    next(action for action in parser._actions if action.dest == destination).help = text


def metrics_text(title: str, metrics: dict[str, Any], start: dict[str, Any] | None = None) -> str:
    """The main ones. Those by role, distance and component stay in the files.

    With the `start` of a run, each is shown beside its starting value.
    """
    rows = [
        [name, f"{value:.4f}"]
        for name, value in metrics.items()
        if isinstance(value, int | float) and not _DETAILED_METRIC.search(name)
    ]
    if not start:
        return Table(title, ["metric", "value"], rows).render()
    rows = [
        [name, f"{start[name]:.4f}", value, f"{metrics[name] - start[name]:+.4f}"]
        for name, value in rows
        if name in start
    ]
    return Table(title, ["metric", "start", "trained", "change"], rows).render()


def add_row_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--wide", action="store_true", help="a row for each predicate, and a column for each role")
    add("--min-score", type=_probability, default=0.0, help="leave out what scores less")
    add("--verbs-only", action="store_true", help="leave out nouns and adjectives")
    add("--no-auxiliaries", action="store_true", help="leave out auxiliary be, have and do")
    add("--factual-only", action="store_true", help="keep only the verbs whose events happened")


def row_maker(args: argparse.Namespace) -> RowMaker:
    return RowMaker(
        args.wide, args.min_score, args.verbs_only, not args.no_auxiliaries, args.factual_only
    )


def model_digests(location: str) -> list[str]:
    """Of an archive, or of the files of a run's folder."""
    return [file_digest(path) for path in corpus_files(cached_path(location))]


def _probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from 0 to 1")
    return float(text)


def add_held_out_option(parser: argparse.ArgumentParser, subject: str) -> None:
    help_text = f"a dev or test corpus; {subject} that quote it are left out. May be repeated"
    parser.add_argument("--held-out", action="append", default=[], metavar="CORPUS", help=help_text)


def held_out(args: argparse.Namespace) -> list[Sentence]:
    return [sentence for own in args.held_out for sentence in read(own, None, needs_words=True)]


def at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more")
        return int(text)

    return integer


def show(
    args: argparse.Namespace, result: Result, tables: Callable[[Result], Iterable[Table]]
) -> None:
    print(json.dumps(result) if args.json else render_tables(tables(result), args.table).rstrip())


def read(
    location: str,
    encoding: str | None,
    needs_words: bool = False,
    expected_format: str | None = None,
) -> list[Sentence]:
    """A file, folder, glob or address, or one of `read_location`'s objects as JSON."""
    if location.startswith("{") and not Path(location).exists():
        try:
            return list(read_location(json.loads(location), encoding, expected_format))
        except json.JSONDecodeError as error:
            raise CorpusError(f"{location} is neither a file nor JSON ({error}).") from None
    if needs_words:
        return list(read_location(location, encoding, expected_format))
    return list(read_corpus(local_path(location), encoding or "utf-8", expected_format))


def named(arguments: Sequence[str]) -> dict[str, str]:
    """Each `NAME=LOCATION` or `LOCATION`. The default name is the end of the path."""
    entries = []
    for argument in arguments:
        name, equals, location = argument.partition("=")
        has_name = equals and name and "/" not in name and not Path(argument).exists()
        entries.append((name, location) if has_name else (None, argument))
    defaults = short_names([location for _, location in entries])
    names = [name or default for (name, _), default in zip(entries, defaults, strict=True)]
    return {
        f"{name} ({index + 1})" if name in names[:index] else name: entries[index][1]
        for index, name in enumerate(names)
    }


def short_names(locations: Sequence[Any]) -> list[str]:
    """The paths, less the folders that all of them start with."""
    if any("://" in str(location) for location in locations):
        return list(map(str, locations))
    parts = [Path(location).parts or (".",) for location in locations]
    while parts and all(len(own) > 1 and own[0] == parts[0][0] for own in parts):
        parts = [own[1:] for own in parts]
    return [str(Path(*own)) for own in parts]


def _plot_path(text: str) -> Path:
    if Path(text).suffix.lower() not in SUFFIXES:
        raise argparse.ArgumentTypeError(f"must end in one of {', '.join(SUFFIXES)}")
    if not Path(text).parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {Path(text).parent}")
    return Path(text)


def _bins(text: str) -> list[int]:
    try:
        DistanceScores(bins := list(map(int, text.split(","))))
    except ValueError:
        raise argparse.ArgumentTypeError(
            "must be rising integers from 0, such as 0,3,6,9"
        ) from None
    return bins
