"""One training run and its evaluations, each done by `allennlp` in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import IO, Any

from srl_plugins.training.digests import config_digest

_SHORT_DIGEST = 8
_FULL_LOG = {"ALLENNLP_LOG_LEVEL": "INFO"}


class RunError(RuntimeError):
    """A command failed. The message is the last line of its log."""


class Run:
    """Its folder's name ends in a hash of config and data, so a change starts another run."""

    def __init__(self, root: Path, name: str, config: dict[str, Any]) -> None:
        self._config = config
        self.folder = root / f"{name}-{config_digest(config)[:_SHORT_DIGEST]}"
        self.log = self.folder / "log.txt"
        self._training = self.folder / "training"
        # AllenNLP also writes an archive when it is interrupted, so a finished one is moved here.
        self.archive = self.folder / "model.tar.gz"

    def train(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        config = self.folder / "config.json"
        config.write_text(json.dumps(self._config, indent=2), encoding="utf-8")
        self._allennlp("train", config, "-s", self._training)
        shutil.copyfile(self._training / "metrics.json", self.folder / "metrics.json")
        (self._training / self.archive.name).replace(self.archive)
        for weights in self._training.glob("*.th"):
            weights.unlink()

    def output(self, test: str, location: Any, suffix: str) -> Path:
        digest = config_digest({"test_data_path": location})[:_SHORT_DIGEST]
        return self.folder / f"{test}-{digest}.{suffix}"

    def evaluate(self, test: str, location: Any) -> None:
        """The metrics file appears last, and marks the evaluation as finished."""
        partial, predictions = (self.output(test, location, s) for s in ("partial", "predictions"))
        outputs = "--output-file", partial, "--predictions-output-file", predictions
        self._allennlp("evaluate", self.archive, json.dumps(location), *outputs, *self._device())
        partial.replace(self.output(test, location, "json"))

    def _device(self) -> list[object]:
        device = self._config.get("trainer", {}).get("cuda_device")
        return [] if device is None else ["--cuda-device", device]

    def _allennlp(self, *arguments: object) -> None:
        with self.log.open("a", encoding="utf-8") as log:
            _wait_for_orphans(log)
            flags = ["--file-friendly-logging"]
            if arguments[0] == "train":
                flags.append("--recover" if any(self._training.glob("model_state_*.th")) else "-f")
            command = [sys.executable, "-m", "allennlp", *map(str, arguments), *flags]
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            status = subprocess.call(command, env=os.environ | _FULL_LOG, **streams)
        if status:
            *_, last = ["", *self.log.read_text("utf-8", errors="replace").strip().splitlines()]
            raise RunError(f"{arguments[0]} ended with status {status}: {last[-300:]}")


def _wait_for_orphans(log: IO[str]) -> None:
    """A child inherits this lock with its output, so one that outlived its parent ends first."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(log, fcntl.LOCK_EX)
