"""`allennlp evaluate`, which prints its scores and takes any path."""

import argparse
import json
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from allennlp.commands import Subcommand, evaluate
from allennlp.common.checks import ConfigurationError, check_for_gpu
from allennlp.common.params import parse_overrides

from srl_plugins.commands.common import add_device_option, metrics_text
from srl_plugins.commands.output_checks import check_output
from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import corpus_files
from srl_plugins.dataset_readers.corpus_locations import as_configuration_error

_OUTPUTS = ("output_file", "predictions_output_file")


@Subcommand.register("evaluate", exist_ok=True)
class Evaluate(evaluate.Evaluate):
    """Score a model on one corpus, or on several with commas between them."""

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        add_device_option(subparser)
        subparser.set_defaults(func=run)
        return subparser


@as_configuration_error()
def run(args: argparse.Namespace) -> dict[str, Any]:
    check_for_gpu(args.cuda_device)
    corpora = _corpora(args.input_file)
    given = {key: value for key in _OUTPUTS if (value := getattr(args, key))}
    outputs = {key: own.split(",") if len(corpora) > 1 else [own] for key, own in given.items()}
    _check_outputs(outputs, corpora, args)
    with tempfile.TemporaryDirectory() as scratch:
        # AllenNLP splits these options at commas, so such a file is written elsewhere first.
        staged = {
            key: str(Path(scratch, key + re.sub(",", "", Path(paths[0]).name)))
            for key, paths in outputs.items()
            if "," in paths[0]
        }
        changes = staged | {"input_file": json.dumps(corpora)[1:-1]}
        metrics = evaluate.evaluate_from_args(argparse.Namespace(**vars(args) | changes))
        for key, path in staged.items():
            shutil.copyfile(path, given[key])
    print(metrics_text("Scores", metrics))
    return metrics


def _corpora(argument: str) -> list[Any]:
    with suppress(CorpusError, OSError):
        corpus_files(argument)
        return [argument]
    try:
        return json.loads(f"[{argument}]")
    except ValueError:
        return argument.split(",")


def _check_outputs(
    outputs: dict[str, list[str]], corpora: list[Any], args: argparse.Namespace
) -> None:
    paths = [path for own in outputs.values() for path in own]
    if args.auto_names == "NONE" and len(paths) != len(outputs) * len(corpora):
        raise ConfigurationError(f"Give one output file for each of the {len(corpora)} corpora.")
    if args.auto_names == "NONE" and len({Path(path).resolve() for path in paths}) < len(paths):
        raise ConfigurationError("Two of the outputs are the same file.")
    for path in paths:
        if not Path(path).resolve().parent.is_dir():
            raise ConfigurationError(f"Cannot write {path}: there is no such folder.")
        check_output(path, [corpora, parse_overrides(args.overrides)])
        check_output(path, [args.archive_file, args.weights_file], "the archive")
