"""`allennlp srl-convert`."""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.archive.ready_models import DEFAULT_MODEL
from srl_plugins.commands import common
from srl_plugins.commands.output_checks import check_output
from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.conversion import TARGETS, convert
from srl_plugins.corpus.files import corpus_files
from srl_plugins.corpus.formats import annotations, predictions
from srl_plugins.corrections import json_output
from srl_plugins.corrections.labels import Labels
from srl_plugins.corrections.report import Note, Report
from srl_plugins.corrections.sheet import is_frame_table
from srl_plugins.corrections.table import corrected_sentences
from srl_plugins.predictors.labeller import Labeller
from srl_plugins.predictors.pipeline import Pipeline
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
_MOST_PRINTED = 60


@Subcommand.register("srl-convert")
class Convert(common.SrlCommand):
    """Write a corpus, or a corrected table or output of predict, in another format."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("input", help="a corpus in any format, a table of srl-label, or the output of predict")
        add("output", type=Path, help="gzipped if its name ends in .gz")
        add("--to", choices=TARGETS, help="by default, what the name suggests")
        add("--trees", help="a treebank of the same words, to find spans' heads")
        add("--model", help=f"the archive that made the table or output, if not {DEFAULT_MODEL}")
        add("--edited-only", action="store_true", help="leave out the sentences without an edit")
        add("--new-labels", action="store_true", help="take roles and rolesets of your own")
        add("--unfiltered", action="store_true", help="every row that is missing was deleted")
        common.add_row_options(parser)
        common.add_device_option(parser)
        common.add_output_options(parser)

    def run(self, args: argparse.Namespace) -> None:
        suffix = Path(args.output.name.removesuffix(".gz")).suffix
        if (target := args.to or _TARGET_OF_SUFFIX.get(suffix)) is None:
            raise CorpusError(f"Say with --to which format {args.output} is to have.")
        check_output(args.output, [args.input, args.trees, args.model])
        report, tables = Report(), _frame_tables(args)
        pairs = _from_tables(tables, args, report) if tables else _from_corpus(args, target, report)
        sentences = [sentence for sentence, is_edited in pairs if is_edited or not args.edited_only]
        if args.edited_only and not sentences:
            raise CorpusError(f"No frame of {args.input} differs from the model's.")
        is_rated = any(sentence.rated and is_edited for sentence, is_edited in pairs)
        if suffix == ".jsonl" and not args.to and (tables or is_rated):
            target = annotations.NAME
        if is_rated and target != annotations.NAME:
            raise CorpusError(
                f"{target} cannot hold the edits of 'factual'. Give the output a name that ends "
                "in .jsonl, or give --to annotations."
            )
        trees = common.read(args.trees, args.encoding) if args.trees else None
        result = {
            "output": str(args.output),
            "format": target,
            "sentences": len(pairs),
            "losses": convert(sentences, args.output, target, trees),
        }
        if left_out := len(pairs) - len(sentences):
            result["losses"]["have no edit, and are left out"] = left_out  # type: ignore[index]
        notes = {"edits": _records(report.edits), "unused_edits": _records(report.unused)}
        common.show(args, result | notes | {"filters": report.filters}, _tables)


def _frame_tables(args: argparse.Namespace) -> list[Path]:
    paths = []
    with suppress(CorpusError, OSError):  # an address, or one of the other kinds of location
        paths = corpus_files(args.input)
    tables = [path for path in paths if path.is_file() and is_frame_table(path, args.encoding)]
    if others := tables and [path for path in paths if path not in tables]:
        raise CorpusError(f"{tables[0]} is a table and {others[0]} is not. Convert them apart.")
    return tables


def _model(args: argparse.Namespace) -> tuple[Pipeline, Labels]:
    pipeline = Labeller.from_path(args.model or DEFAULT_MODEL, args.cuda_device).pipeline
    return pipeline, Labels(pipeline.model, args.new_labels)


def _from_tables(
    paths: list[Path], args: argparse.Namespace, report: Report
) -> list[tuple[Sentence, bool]]:
    (pipeline, labels), maker = _model(args), common.row_maker(args)
    pipeline.check_filters(maker)
    return corrected_sentences(
        paths, pipeline, labels, maker, report, args.encoding, not args.unfiltered
    )


def _from_corpus(
    args: argparse.Namespace, target: str, report: Report
) -> list[tuple[Sentence, bool]]:
    sentences = common.read(args.input, args.encoding, target != "props", target)
    if all(s.source and s.source.format == predictions.NAME for s in sentences):
        records = json_output.sentence_records(sentences, args.encoding)
        if args.model or json_output.has_frame_files(records):
            return json_output.checked_sentences(sentences, records, *_model(args), report)
        if not args.new_labels:
            json_output.check_propbank_roles(sentences, records, report)
    if args.edited_only:
        raise CorpusError("--edited-only needs a table, or the output of predict and its --model.")
    return [(sentence, False) for sentence in sentences]


def _records(notes: list[Note]) -> list[dict[str, object]]:
    return [
        {"file": place.source, place.unit: place.number, "text": text}
        for place, text in sorted(set(notes))
    ]


def _tables(result: Result) -> Iterator[Table]:
    yield _notes_table("Edits", result["edits"])
    yield _notes_table("Edits that are not used", result["unused_edits"])
    filters = [[flag] for flag in result["filters"]]
    title = "What these filters left out of the table stays as the model has it"
    yield Table(title, ["filter (--unfiltered turns this off)"], filters)
    rows = [["were read", result["sentences"]], *result["losses"].items()]
    yield Table(
        f"Wrote {result['output']} as {result['format']}", ["sentences that", "count"], rows
    )


def _notes_table(title: str, notes: list[Result]) -> Table:
    if len(notes) > _MOST_PRINTED:
        title += f": the first {_MOST_PRINTED} of {len(notes):,}, which --json lists"
    has_one_file = len({note["file"] for note in notes}) == 1
    headers = [key for note in notes[:1] for key in note][has_one_file:]
    rows = [[note[key] for key in headers] for note in notes[:_MOST_PRINTED]]
    return Table(title, [key.replace("text", "edit") for key in headers], rows, len(headers))
