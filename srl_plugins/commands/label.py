"""`allennlp srl-label`."""

import argparse
import logging
import shutil
from collections.abc import Iterator
from dataclasses import asdict, fields
from itertools import chain, islice
from pathlib import Path

from allennlp.commands import Subcommand
from allennlp.common import Tqdm
from allennlp.common.file_utils import cached_path
from xopen import xopen

from srl_plugins.archive.ready_models import DEFAULT_MODEL
from srl_plugins.commands.common import SrlCommand, add_device_option, add_row_options, row_maker
from srl_plugins.commands.guard import check_output
from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import corpus_files, replacing
from srl_plugins.modules.inference.precision import PRECISIONS
from srl_plugins.predictors import Labeller
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.predictors.tabulation import tabulate
from srl_plugins.reports.row_text import header_line, row_lines
from srl_plugins.tables import Document, DocumentReader, write_table
from srl_plugins.tables.formats import FORMAT_OF_SUFFIX, FORMATS, format_of, is_packed_twice
from srl_plugins.tables.journal import Journal
from srl_plugins.training.digests import file_digest

logger = logging.getLogger(__name__)


@Subcommand.register("srl-label")
class Label(SrlCommand):
    """Turn text files or a table of texts into a table of who did what to whom."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "inputs",
            nargs="*",
            default=["-"],
            metavar="INPUT",
            help="files, folders, or - for standard input",
        )
        add("--output-file", type=Path, help=f"ends in one of {' '.join(FORMAT_OF_SUFFIX)}")
        add("--model", default=DEFAULT_MODEL, help="the archive that labels")
        add("--resume", action="store_true", help="go on with a job that was stopped")
        add("--lines", action="store_true", help="each line of a text file is a document")
        add("--text-column", metavar="NAME", help="the column to label")
        add("--id-column", metavar="NAME", help="the column that names each row")
        add(
            "--keep-columns", nargs="+", default=[], metavar="NAME", help="columns to carry through"
        )
        add("--format", choices=["text", *FORMATS], help="of the inputs, if their names do not say")
        add("--encoding", help="of the inputs, if it is not UTF-8")
        add("--delimiter", type=_delimiter, help="of a CSV file; by default what its header shows")
        add("--sheet", metavar="NAME", help="of an Excel file; by default the first")
        add_row_options(parser)
        add("--precision", choices=PRECISIONS, help="overrides the model's")
        add_device_option(parser)

    def run(self, args: argparse.Namespace) -> None:
        args.keep_columns = list(
            dict.fromkeys(n for own in args.keep_columns for n in own.split(","))
        )
        reader = DocumentReader(
            **{own.name: getattr(args, own.name) for own in fields(DocumentReader)}
        )
        files = reader.files(args.inputs)
        if output := args.output_file:
            _check_destination(output)
            check_output(output, [*files, args.model])
        elif args.resume or args.wide or args.keep_columns:
            raise CorpusError("--resume, --wide and --keep-columns need an --output-file.")
        documents = reader.documents(files)
        documents = chain(list(islice(documents, 1)), documents)  # mistakes show before the wait
        pipeline = Labeller.from_path(
            args.model, args.cuda_device, precision=args.precision
        ).pipeline
        pipeline.check_filters(row_maker(args))
        if output:
            _write(args, pipeline, reader, documents)
        else:
            _print(args, pipeline, documents)


def _delimiter(text: str) -> str:
    if len(text := text.replace("\\t", "\t")) != 1:
        raise argparse.ArgumentTypeError("must be one character")
    return text


def _check_destination(output: Path) -> None:
    if not format_of(output) or is_packed_twice(output):
        raise CorpusError(
            f"The name of the output must end in one of {' '.join(FORMAT_OF_SUFFIX)}."
        )
    if not output.resolve().parent.is_dir():
        raise CorpusError(f"Cannot write {output}: there is no such folder.")


def _print(
    args: argparse.Namespace,
    pipeline: Pipeline,
    documents: Iterator[Document],
) -> None:
    print(header_line())
    count = failures = 0
    for batch in tabulate(pipeline, documents, row_maker(args)):
        for _document, rows, failed in batch:
            count, failures = count + 1, failures + failed
            for line in row_lines(rows, shutil.get_terminal_size((120, 0)).columns):
                print(line)
    _report_failures(failures, count)


def _write(
    args: argparse.Namespace,
    pipeline: Pipeline,
    reader: DocumentReader,
    documents: Iterator[Document],
) -> None:
    output, maker = args.output_file, row_maker(args)
    model = [file_digest(path) for path in corpus_files(cached_path(args.model))]
    journal = Journal(output, [model, args.precision, asdict(maker)])
    if args.resume:
        journal.resume(documents)
    else:
        journal.start()
    with Tqdm.tqdm(desc="Labelling", unit=" texts", initial=journal.documents, delay=2) as progress:
        for batch in tabulate(pipeline, documents, maker):
            journal.add(batch)
            progress.update(len(batch))
    if journal.failures < journal.documents:
        columns = [*maker.columns(journal.columns), *reader.kept_names]
        with replacing(output) as staged, xopen(staged, "wb", threads=0) as file:
            write_table(file, format_of(output) or "", columns, journal.rows(), journal.types())
        print(f"{output} has {journal.row_count:,} rows from {journal.documents:,} texts.")
    journal.path.unlink()
    _report_failures(journal.failures, journal.documents)


def _report_failures(failures: int, count: int) -> None:
    message = f"{failures:,} of {count:,} texts could not be labelled."
    if failures == count:
        raise CorpusError(message if count else "The input holds no text.")
    if failures:
        logger.warning(message)
