"""One training run and its evaluations, each done by `allennlp` in a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from srl_plugins.experiments.provenance import RECORD_FILE, differences, read_record, run_record
from srl_plugins.training.digests import config_digest, digest

_SHORT_DIGEST = 8
_ERROR_START = re.compile(r"allennlp: error: |Traceback \(most recent call last\)")
_FULL_LOG = {"ALLENNLP_LOG_LEVEL": "INFO"}


class RunError(RuntimeError):
    """A command failed. The message is its whole error."""


class Run:
    """Its folder's name ends in a hash of its `record`, so a change starts another run.

    `packages` are given to each command's `--include-package`.
    """

    def __init__(
        self, root: Path, name: str, config: dict[str, Any], packages: Sequence[str] = ()
    ) -> None:
        self._config, self._name, self._packages = config, name, packages
        self.record = run_record(config, packages)
        self.folder = root / f"{name}-{digest(self.record)[:_SHORT_DIGEST]}"
        self.log = self.folder / "log.txt"
        self._training = self.folder / "training"
        # AllenNLP also writes an archive when it is interrupted, so a finished one is moved here.
        self.archive = self.folder / "model.tar.gz"

    def changes(self) -> list[str]:
        """What has changed since the latest earlier run of this name, if there is one."""
        others = set(self.folder.parent.glob(f"{self._name}-{'?' * _SHORT_DIGEST}")) - {self.folder}
        if not others:
            return []
        latest = max(others, key=lambda folder: folder.stat().st_mtime)
        return differences(self.record, read_record(latest) or {})

    def train(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / RECORD_FILE).write_text(json.dumps(self.record, indent=2), encoding="utf-8")
        config = self.folder / "config.json"
        config.write_text(json.dumps(self._config, indent=2), encoding="utf-8")
        self._allennlp("train", config, "-s", self._training)
        shutil.copyfile(self._training / "metrics.json", self.folder / "metrics.json")
        (self._training / self.archive.name).replace(self.archive)
        for weights in self._training.glob("*.th"):
            weights.unlink()

    def output(self, test: str, location: Any, suffix: str) -> Path:
        of_data = config_digest({"test_data_path": location})[:_SHORT_DIGEST]
        return self.folder / f"{test}-{of_data}.{suffix}"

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
            start = self.log.stat().st_size
            flags = ["--file-friendly-logging", *(f"--include-package={p}" for p in self._packages)]
            if arguments[0] == "train":
                flags.append("--recover" if any(self._training.glob("model_state_*.th")) else "-f")
            command = [sys.executable, "-m", "allennlp", *map(str, arguments), *flags]
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            status = subprocess.call(command, env=os.environ | _FULL_LOG, **streams)
        if status:
            output = self.log.read_bytes()[start:].decode("utf-8", errors="replace").strip()
            raise RunError(f"{arguments[0]} ended with status {status}: {_last_error(output)}")


def _last_error(output: str) -> str:
    """From the start of the last message or traceback; without either, the last line."""
    starts = [match.start() for match in _ERROR_START.finditer(output)]
    return output[starts[-1] :] if starts else output.rpartition("\n")[2]


def _wait_for_orphans(log: IO[str]) -> None:
    """A child inherits this lock with its output, so one that outlived its parent ends first."""
    with suppress(ImportError):  # Windows has no lock that a child inherits
        import fcntl

        fcntl.flock(log, fcntl.LOCK_EX)
