"""`allennlp train`, which ends with its scores, and does not delete what it is to read."""

import argparse
import json
from pathlib import Path
from typing import Any

from allennlp.commands import Subcommand, train
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from srl_plugins.commands.common import metrics_text
from srl_plugins.training.archive_config import FINE_TUNING, archive_parts
from srl_plugins.training.digests import named_files
from srl_plugins.training.fine_tuning import BEST_PREFIX, KEPT_START, START_PREFIX


@Subcommand.register("train", exist_ok=True)
class Train(train.Train):
    """Train the model of a config. The run's folder gets the log, `out.log`, and the archive."""

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        subparser.set_defaults(func=run)
        return subparser


def run(args: argparse.Namespace) -> None:
    folder, params = Path(args.serialization_dir), Params.from_file(args.param_path, args.overrides)
    if args.force and folder.is_dir():
        _check_nothing_is_lost(args, params.as_dict(quiet=True), folder.resolve())
    if params.get("type", None) == FINE_TUNING:  # here, so that --recover finds the same config
        params.params.update(archive_parts(params.as_dict(quiet=True)))
    train.train_model(
        params,
        args.serialization_dir,
        args.recover,
        args.force,
        args.node_rank,
        args.include_package,
        args.dry_run,
        args.file_friendly_logging,
    )
    if not args.dry_run and (folder / "metrics.json").exists():
        print(_summary(json.loads((folder / "metrics.json").read_text(encoding="utf-8")), folder))


def _summary(metrics: dict[str, Any], folder: Path) -> str:
    start, best = (
        {key.removeprefix(prefix): metrics[key] for key in metrics if key.startswith(prefix)}
        for prefix in (START_PREFIX, BEST_PREFIX)
    )
    ending = f"The model is {folder / 'model.tar.gz'}."
    if not best:
        return ending
    epoch = f"after epoch {metrics['best_epoch'] + 1}"
    if not start:
        return f"{metrics_text(f'Dev scores {epoch}, the best', best)}\n{ending}"
    if metrics[KEPT_START]:
        ending = (
            f"Every epoch scored less than the starting model, so {folder / 'model.tar.gz'} is "
            "the starting model, and has learnt nothing new. Correct more sentences, or check "
            "that the dev set is labelled as the training set is."
        )
    return (
        f"{metrics_text(f'Dev scores at the start and {epoch}, the best', best, start)}\n{ending}"
    )


def _check_nothing_is_lost(args: argparse.Namespace, config: dict[str, Any], folder: Path) -> None:
    read = [*named_files(config), Path(args.param_path), Path(config.get("archive", ""))]
    for path in (own.resolve() for own in read if own.is_file()):
        if path.is_relative_to(folder) and path != folder / "config.json":
            raise ConfigurationError(
                f"--force would delete {path}, an input. Choose another folder."
            )
