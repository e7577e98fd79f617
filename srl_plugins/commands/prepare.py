"""`allennlp srl-prepare`."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import CorpusError
from srl_plugins.preparation.ewt import Sources, prepare_ewt


@Subcommand.register("srl-prepare")
class Prepare(Subcommand):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Build the open English span corpus and its two treebanks."
        subparser = parser.add_parser(self.name, description=summary, help=summary)
        subparser.add_argument("corpus", choices=["ewt"])
        subparser.add_argument("folder", type=Path, help="where to write; created if need be")
        subparser.add_argument(
            "--from",
            dest="sources",
            type=Path,
            action="append",
            metavar="PATH",
            help="a file or folder with local copies of the sources, to use instead of fetching "
            "them; may be repeated",
        )
        subparser.set_defaults(func=_run)
        return subparser


def _run(args: argparse.Namespace) -> None:
    try:
        sources = Sources.find(args.sources) if args.sources else Sources.fetch()
        for path, sentences in prepare_ewt(sources, args.folder):
            predicates = sum(len(sentence.predicates) for sentence in sentences)
            annotated = f", {predicates:,} predicates" if predicates else ""
            print(f"{path}: {len(sentences):,} sentences{annotated}")
    except (CorpusError, OSError) as error:
        raise ConfigurationError(str(error)) from error
    print("The annotations are CC BY-SA 4.0 (PropBank, UD English EWT) and CC BY 4.0 (GUM).")
