"""`allennlp srl-trim`."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.commands.common import SrlCommand, at_least, read
from srl_plugins.corpus import CorpusError
from srl_plugins.preparation.trimmed_encoder import write_trimmed_encoder


@Subcommand.register("srl-trim")
class Trim(SrlCommand):
    """Copy a multilingual encoder with only the wordpieces that one language needs."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("encoder", help="the name of a Hugging Face model, or its folder")
        parser.add_argument("corpus", help="a training corpus, all of whose pieces are kept")
        parser.add_argument("folder", type=Path, help="a new or empty folder for the copy")
        parser.add_argument(
            "--language", required=True, help="an ISO 639-1 code, whose word list adds pieces"
        )
        parser.add_argument(
            "--pieces",
            type=at_least(0),
            default=30_000,
            metavar="N",
            help="the word list adds pieces until there are this many (default: %(default)s)",
        )

    def run(self, args: argparse.Namespace) -> None:
        if args.folder.exists() and (args.folder.is_file() or any(args.folder.iterdir())):
            raise CorpusError(f"{args.folder} is in use. Choose a new or empty folder.")
        sentences = read(args.corpus, None)
        count = write_trimmed_encoder(
            args.encoder, sentences, args.language, args.pieces, args.folder
        )
        print(f"{args.folder} has {count:,} wordpieces.")
