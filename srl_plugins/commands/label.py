"""`allennlp srl-label`."""

import argparse
import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, fields
from itertools import chain, islice
from pathlib import Path
from typing import IO

from allennlp.commands import Subcommand
from allennlp.common import Tqdm

from srl_plugins.archive.ready_models import DEFAULT_MODEL
from srl_plugins.commands.common import (
    SrlCommand,
    add_device_option,
    add_row_options,
    model_digests,
    row_maker,
)
from srl_plugins.commands.output_checks import check_output
from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import open_file, replacing
from srl_plugins.corpus.jobs import locked
from srl_plugins.modules.inference.precision import PRECISIONS
from srl_plugins.predictors import Labeller
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.predictors.tabulation import tabulate
from srl_plugins.reports.row_text import header_line, row_lines
from srl_plugins.tables import Document, DocumentReader, write_table
from srl_plugins.tables.formats import (
    FORMAT_OF_SUFFIX,
    INPUT_FORMATS,
    check_installed,
    format_of,
    is_packed_twice,
)
from srl_plugins.tables.journal import Journal
from srl_plugins.tables.output_columns import SOURCE_COLUMNS
from srl_plugins.tables.rows import Row

logger = logging.getLogger(__name__)


@Subcommand.register("srl-label")
class Label(SrlCommand):
    """Turn documents or a table of texts into a table of who did what to whom."""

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
        add("--save-texts", type=Path, metavar="FILE", help="a .jsonl for the extracted texts")
        add("--model", default=DEFAULT_MODEL, help="the archive that labels")
        add("--resume", action="store_true", help="go on with a job that was stopped")
        add("--lines", action="store_true", help="each line of a text file is a document")
        add("--text-column", metavar="NAME", help="the column to label")
        add("--id-column", metavar="NAME", help="the column that names each row")
        add(
            "--keep-columns", nargs="+", default=[], metavar="NAME", help="columns to carry through"
        )
        add("--metadata", metavar="TABLE", help="columns to carry through, a row for each file")
        add("--file-column", metavar="NAME", help="the metadata's column of file names")
        add("--format", choices=INPUT_FORMATS, help="of the inputs, if their names do not say")
        add("--encoding", type=_encoding, help="of the inputs, if it is not UTF-8")
        add("--delimiter", type=_delimiter, help="of a CSV file; by default what its header shows")
        add("--sheet", metavar="NAME", help="of an Excel file; by default every visible one")
        add_row_options(parser)
        add("--precision", choices=PRECISIONS, help="overrides the model's")
        add_device_option(parser)

    def run(self, args: argparse.Namespace) -> None:
        names = (name for listed in args.keep_columns for name in listed.split(","))
        args.keep_columns = list(dict.fromkeys(names))
        reader = DocumentReader(**{f.name: getattr(args, f.name) for f in fields(DocumentReader)})
        files = reader.files(args.inputs)
        _check_outputs(args, files)
        with ExitStack() as stack:
            for output in filter(None, [args.output_file, args.save_texts]):
                stack.enter_context(locked(output))
            documents = reader.documents(files)
            documents = chain(
                list(islice(documents, 1)), documents
            )  # mistakes show before the wait
            labeller = Labeller.from_path(args.model, args.cuda_device, precision=args.precision)
            labeller.pipeline.check_filters(row_maker(args))
            if args.save_texts:
                staged = stack.enter_context(replacing(args.save_texts))
                documents = _saved(documents, stack.enter_context(open_file(staged, "wb")))
            (_write if args.output_file else _print)(args, labeller.pipeline, documents)


def _delimiter(text: str) -> str:
    if len(text := text.replace("\\t", "\t")) != 1 or text in '"\r\n':
        raise argparse.ArgumentTypeError("must be one character, and no quotation mark")
    return text


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name} is unknown; try cp1252 or utf-16") from None
    return name


def _check_outputs(args: argparse.Namespace, files: list[Path]) -> None:
    output, texts = args.output_file, args.save_texts
    if not output and (args.resume or args.wide or args.keep_columns or args.metadata):
        raise CorpusError("--resume, --wide, --keep-columns and --metadata need an --output-file.")
    if output and (not format_of(output) or is_packed_twice(output)):
        raise CorpusError(
            f"The name of the output must end in one of {' '.join(FORMAT_OF_SUFFIX)}."
        )
    if texts and (format_of(texts) != "jsonl" or (output and output.resolve() == texts.resolve())):
        raise CorpusError("--save-texts needs a name of its own, which ends in .jsonl.")
    for path in filter(None, [output, texts]):
        if path.is_dir():
            raise CorpusError(f"Cannot write {path}: it is a folder.")
        check_installed(format_of(path))
        inputs = ["-" if str(file) == "-" else file for file in files]
        check_output(path, [*inputs, args.model, args.metadata])


def _saved(documents: Iterator[Document], file: IO[bytes]) -> Iterator[Document]:
    for document in documents:
        if not document.error:
            record = {"id": document.id, **document.source, "text": document.text}
            record["place_starts"] = document.places
            line = json.dumps(record, ensure_ascii=False, default=str)
            # Some programs would end the line there.
            file.write(line.replace("\u2029", "\\u2029").encode() + b"\n")
        yield document


def _print(args: argparse.Namespace, pipeline: Pipeline, documents: Iterator[Document]) -> None:
    print(header_line())
    count = failures = 0
    for batch in tabulate(pipeline, documents, row_maker(args)):
        for _document, rows, failed in batch:
            count, failures = count + 1, failures + failed
            for line in row_lines(_with_sources(rows), shutil.get_terminal_size((120, 0)).columns):
                print(line)
    _report_failures(failures, count)


def _with_sources(rows: list[Row]) -> Iterator[Row]:
    """The terminal shows only ids, so each gets the source of its sentence's first row."""
    names: dict[int, str] = {}
    for row in rows:
        sources = (f"{key} {row[key]}" for key in SOURCE_COLUMNS if key in row)
        name = names.setdefault(row["sentence_index"], ", ".join([str(row["id"]), *sources]))
        yield row | {"id": name}


def _write(args: argparse.Namespace, pipeline: Pipeline, documents: Iterator[Document]) -> None:
    output, maker = args.output_file, row_maker(args)
    origin = {"model files": model_digests(args.model), "options": [args.precision, asdict(maker)]}
    journal = Journal(output, origin)
    if args.resume:
        journal.resume(documents)
    else:
        journal.start()
    with Tqdm.tqdm(desc="Labelling", unit=" texts", initial=journal.documents, delay=2) as progress:
        for batch in tabulate(pipeline, documents, maker):
            journal.add(batch)
            progress.update(len(batch))
    if journal.failures < journal.documents:
        columns, types = journal.columns.names(maker), journal.columns.types()
        with replacing(output) as staged, open_file(staged, "wb") as file:
            write_table(file, format_of(output) or "", columns, journal.rows(), types)
        print(f"{output} has {journal.row_count:,} rows from {journal.documents:,} texts.")
    journal.path.unlink()
    _report_failures(journal.failures, journal.documents)


def _report_failures(failures: int, count: int) -> None:
    message = f"{failures:,} of {count:,} texts could not be labelled."
    if failures == count:
        raise CorpusError(message if count else "The input holds no text.")
    if failures:
        logger.warning(message)
