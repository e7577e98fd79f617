"""`allennlp predict`, which streams, resumes, and keeps the user's files whole."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from allennlp.commands import Subcommand, predict
from allennlp.common import Tqdm
from allennlp.common import logging as common_logging
from allennlp.common.checks import ConfigurationError, check_for_gpu
from allennlp.common.file_utils import cached_path
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from srl_plugins.commands.common import add_device_option, model_digests, replace_help
from srl_plugins.commands.output_checks import check_output
from srl_plugins.corpus.encodings import text_lines
from srl_plugins.corpus.files import READ_ERRORS, open_file
from srl_plugins.corpus.jobs import begin, can_resume, locked, record_of
from srl_plugins.dataset_readers.corpus_locations import as_configuration_error
from srl_plugins.predictors.batches import input_batches
from srl_plugins.predictors.json_predictor import has_failed
from srl_plugins.predictors.resumption import unanswered


@Subcommand.register("predict", exist_ok=True)
class Predict(predict.Predict):
    """Label JSON lines, or with --use-dataset-reader a corpus."""

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        help_text = "keep the output file's lines, and add the rest"
        subparser.add_argument("--resume", action="store_true", help=help_text)
        replace_help(
            subparser, "batch_size", "inputs to read at a time; the predictor has a default"
        )
        add_device_option(subparser)
        subparser.set_defaults(func=run, batch_size=None)
        return subparser


@as_configuration_error()
def run(args: argparse.Namespace) -> None:
    common_logging.FILE_FRIENDLY_LOGGING = args.file_friendly_logging
    _check(args)
    predictor = load_predictor(args)
    if args.silent and not args.output_file:
        print("--silent without --output-file would give no output, so nothing was labelled.")
        return
    inputs = _instances(predictor, args) if args.use_dataset_reader else _lines(predictor, args)
    path = Path(args.output_file) if args.output_file else None
    if path is None or (path.exists() and not path.is_file()):  # such as a pipe
        _predict(predictor, inputs, args)
        return
    with locked(path):
        record, origin = record_of(path), _origin(args)
        if args.resume:
            # A job that ended has left no record, so its model is told by its answers.
            is_known = can_resume(record, origin, path)
            replay = None if is_known else lambda batch: _answers(predictor, batch, args)
            inputs = unanswered(inputs, args.output_file, predictor, replay)
        _predict(predictor, inputs, args, (record, origin))


def _origin(args: argparse.Namespace) -> dict[str, Any]:
    files = filter(None, [args.archive_file, args.weights_file])
    options = json.loads(args.predictor_args.strip() or "{}")
    return {
        "model files": list(map(model_digests, files)),
        "options": [args.predictor, options, args.overrides, args.use_dataset_reader],
    }


def _predict(
    predictor: Predictor,
    inputs: Iterator[Any],
    args: argparse.Namespace,
    job: tuple[Path, dict[str, Any]] | None = None,
) -> None:
    """`job` is the record to keep while the output is unfinished, and its origin."""
    first = list(islice(inputs, 1))  # an input that cannot be read must not cost the old output
    count = errors = 0
    with ExitStack() as stack:
        output = args.output_file and stack.enter_context(
            open_file(args.output_file, "ab" if args.resume else "wb")
        )
        if job:
            begin(*job, Path(args.output_file))
        progress = stack.enter_context(Tqdm.tqdm(unit=" inputs", delay=5, disable=not args.silent))
        for batch in input_batches(chain(first, inputs), _batch_size(predictor, args)):
            for item, record in zip(batch, _answers(predictor, batch, args), strict=True):
                line = predictor.dump_line(record)
                if not args.silent:
                    print(f"input {count}: ", item if args.use_dataset_reader else json.dumps(item))
                    print("prediction: ", line, flush=True)
                if output:
                    output.write(line.encode("utf-8"))
                count, errors = count + 1, errors + has_failed(record)
            if output:
                output.flush()
            progress.update(len(batch))
    if job:
        job[0].unlink()
    if errors:
        message = f"{errors:,} of {count:,} inputs could not be labelled; see their error records."
        if errors == count and not (args.resume and _has_answers(args.output_file)):
            raise ConfigurationError(message)
        print(message, file=sys.stderr)


def _check(args: argparse.Namespace) -> None:
    if args.resume and not args.output_file:
        raise ConfigurationError("--resume needs the --output-file of the job to go on with.")
    if args.batch_size is not None and args.batch_size < 1:
        raise ConfigurationError("--batch-size must be 1 or more.")
    if args.input_file != "-" and not args.use_dataset_reader:
        cached_path(args.input_file)
    check_output(args.output_file, [args.input_file], "the input file")
    check_output(args.output_file, [args.archive_file, args.weights_file], "the archive")


def load_predictor(args: argparse.Namespace) -> Predictor:
    try:
        options = json.loads(args.predictor_args.strip() or "{}")
    except ValueError as error:
        raise ConfigurationError(f"--predictor-args is not JSON ({error}).") from error
    check_for_gpu(args.cuda_device)
    reader_choice = getattr(args, "dataset_reader_choice", "validation")
    archive = load_archive(args.archive_file, args.cuda_device, args.overrides, args.weights_file)
    try:
        return Predictor.from_archive(archive, args.predictor, reader_choice, extra_args=options)
    except TypeError as error:
        raise ConfigurationError(f"--predictor-args does not fit the predictor: {error}") from error


def _lines(predictor: Predictor, args: argparse.Namespace) -> Iterator[Any]:
    with ExitStack() as stack:
        if args.input_file == "-":
            stream = sys.stdin.buffer
        else:
            stream = stack.enter_context(open_file(cached_path(args.input_file)))
        yield from (predictor.load_line(line) for line in _text_lines(stream, args.input_file))


def _text_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    try:
        yield from (line for line in text_lines(stream) if not line.isspace())
    except READ_ERRORS as error:
        raise ConfigurationError(f"{name} cannot be read to its end ({error}).") from None


def _instances(predictor: Predictor, args: argparse.Namespace) -> Iterator[Any]:
    stock = predict._PredictManager(
        predictor, args.input_file, None, 1, False, True, args.multitask_head
    )
    return stock._get_instance_data()


def _batch_size(predictor: Predictor, args: argparse.Namespace) -> int:
    interactive = args.input_file == "-" and sys.stdin.isatty()
    return args.batch_size or (1 if interactive else getattr(predictor, "stream_batch_size", 1))


def _answers(predictor: Predictor, batch: list[Any], args: argparse.Namespace) -> list[Any]:
    """A predictor that streams reports a bad input through its batch call, instead of raising."""
    alone = len(batch) == 1 and not hasattr(predictor, "stream_batch_size")
    if args.use_dataset_reader:
        return (
            [predictor.predict_instance(*batch)]
            if alone
            else predictor.predict_batch_instance(batch)
        )
    return [predictor.predict_json(*batch)] if alone else predictor.predict_batch_json(batch)


def _has_answers(output_file: str) -> bool:
    with open_file(output_file) as lines:
        return not all(has_failed(json.loads(line)) for line in lines)
