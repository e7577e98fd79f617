"""`allennlp srl-prepare`."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.commands.common import SrlCommand, add_held_out_option, held_out
from srl_plugins.corpus import Sentence
from srl_plugins.preparation.ancora import prepare_ancora
from srl_plugins.preparation.ewt import Sources, prepare_ewt
from srl_plugins.preparation.factuality import prepare_factuality
from srl_plugins.preparation.frames import EXAMPLES_FILE, prepare_frames


@Subcommand.register("srl-prepare")
class Prepare(SrlCommand):
    """Build the open English or Spanish corpus or factuality ratings, or fetch the frame files."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("corpus", choices=["ancora", "ewt", "factuality", "frames"])
        parser.add_argument("folder", type=Path, help="where to write; created if need be")
        parser.add_argument(
            "--from",
            dest="sources",
            type=Path,
            action="append",
            metavar="PATH",
            help="a file or folder with local copies of the sources, to use instead of fetching "
            "them; may be repeated",
        )
        add_held_out_option(parser, "frames' examples")

    def run(self, args: argparse.Namespace) -> None:
        if args.corpus == "frames":
            self._frames(args)
        elif args.corpus == "factuality":
            self._factuality(args)
        elif args.corpus == "ancora":
            _list_files(prepare_ancora(args.folder, args.sources or ()))
            print("AnCora is ODbL 1.0, and its contents DbCL (CLiC, University of Barcelona).")
        else:
            self._ewt(args)

    def _factuality(self, args: argparse.Namespace) -> None:
        for path, sentences in prepare_factuality(args.folder, args.sources or ()):
            print(f"{path}: {sum(len(sentence.predicates) for sentence in sentences):,} verbs")
        print("The ratings are CC BY-SA 4.0 (Universal Decompositional Semantics).")

    def _frames(self, args: argparse.Namespace) -> None:
        rolesets, examples = prepare_frames(args.folder, args.sources or (), held_out(args))
        print(f"{args.folder}: {rolesets:,} rolesets")
        print(f"{args.folder / EXAMPLES_FILE}: {len(examples):,} sentences")
        print("The frame files are CC BY-SA 4.0 (PropBank).")

    def _ewt(self, args: argparse.Namespace) -> None:
        sources = Sources.find(args.sources) if args.sources else Sources.fetch()
        _list_files(prepare_ewt(sources, args.folder))
        print("The annotations are CC BY-SA 4.0 (PropBank, UD English EWT) and CC BY 4.0 (GUM).")


def _list_files(written: Iterable[tuple[Path, list[Sentence]]]) -> None:
    for path, sentences in written:
        predicates = sum(len(sentence.predicates) for sentence in sentences)
        annotated = f", {predicates:,} predicates" if predicates else ""
        print(f"{path}: {len(sentences):,} sentences{annotated}")
