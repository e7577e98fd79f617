"""`allennlp train`, which ends with its scores, and does not delete what it is to read."""

import argparse
import json
from pathlib import Path

from allennlp.commands import Subcommand, train
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from srl_plugins.commands.common import metrics_text
from srl_plugins.training.digests import named_files

_BEST = "best_validation_"


@Subcommand.register("train", exist_ok=True)
class Train(train.Train):
    """Train the model of a config. The run's folder gets the log, `out.log`, and the archive."""

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        subparser.set_defaults(func=run)
        return subparser


def run(args: argparse.Namespace) -> None:
    folder = Path(args.serialization_dir)
    if args.force and folder.is_dir():
        _check_nothing_is_lost(args, folder.resolve())
    train.train_model_from_args(args)
    if not args.dry_run and (folder / "metrics.json").exists():
        metrics = json.loads((folder / "metrics.json").read_text(encoding="utf-8"))
        best = {key.removeprefix(_BEST): own for key, own in metrics.items() if _BEST in key}
        if best:
            print(
                metrics_text(f"Dev scores after epoch {metrics['best_epoch'] + 1}, the best", best)
            )
        print(f"The model is {folder / 'model.tar.gz'}.")


def _check_nothing_is_lost(args: argparse.Namespace, folder: Path) -> None:
    config = Params.from_file(args.param_path, args.overrides).as_dict(quiet=True)
    read = [*named_files(config), Path(args.param_path), Path(config.get("archive", ""))]
    for path in (own.resolve() for own in read if own.is_file()):
        if path.is_relative_to(folder) and path != folder / "config.json":
            raise ConfigurationError(
                f"--force would delete {path}, an input. Choose another folder."
            )
