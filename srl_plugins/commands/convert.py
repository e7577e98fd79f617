"""`allennlp srl-convert`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.commands import common
from srl_plugins.commands.guard import check_output
from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.conversion import TARGETS, convert
from srl_plugins.reports.rendering import Table
from srl_plugins.reports.score_tables import Result

_TARGET_OF_SUFFIX = {
    ".conll09": "conll2009",
    ".conllu": "universal_propositions",
    ".conll05": "conll2005",
    ".words-props": "words_props",
    ".props": "props",
    ".gold_conll": "conll2012",
    ".jsonlines": "jsonlines",
    ".jsonl": "jsonlines",
}


@Subcommand.register("srl-convert")
class Convert(common.SrlCommand):
    """Write a corpus, or the output of predict, in another format."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("input", help="a corpus in any format, or the output of predict")
        parser.add_argument("output", type=Path, help="gzipped if its name ends in .gz")
        parser.add_argument("--to", choices=TARGETS, help="by default, what the name suggests")
        parser.add_argument("--trees", help="a treebank of the same words, to find spans' heads")
        common.add_output_options(parser)

    def run(self, args: argparse.Namespace) -> None:
        target = args.to or _TARGET_OF_SUFFIX.get(Path(args.output.name.removesuffix(".gz")).suffix)
        if target is None:
            raise CorpusError(f"Say with --to which format {args.output} is to have.")
        check_output(args.output, [args.input, args.trees])
        sentences = common.read(args.input, args.encoding, target != "props", target)
        trees = common.read(args.trees, args.encoding) if args.trees else None
        losses = convert(sentences, args.output, target, trees)
        result = {"output": str(args.output), "format": target, "sentences": len(sentences)}
        common.show(args, result | {"losses": losses}, _tables)


def _tables(result: Result) -> Iterator[Table]:
    rows = [["were read", result["sentences"]], *result["losses"].items()]
    yield Table(
        f"Wrote {result['output']} as {result['format']}", ["sentences that", "count"], rows
    )
