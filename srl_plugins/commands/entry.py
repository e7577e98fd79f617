"""What happens around every `allennlp` command: a quiet terminal, and messages for mistakes."""

import logging
import os
import sys
from importlib import import_module
from pathlib import Path

from srl_plugins.garbage import collect_seldom, collector_paused
from srl_plugins.reports.rendering import printable

_INTERRUPTED_STATUS = 130


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        return printable(level + super().format(record))


def prepare_process() -> None:
    """Runs before torch is imported, also in a program that only uses AllenNLP as a library."""
    as_module = sys.argv[:1] == ["-m"] and "allennlp" in sys.orig_argv
    if as_module or Path(*sys.argv[:1]).stem == "allennlp":
        collect_seldom()
        os.environ.setdefault("TQDM_DELAY", "2")  # quick steps need no progress bar
        with collector_paused(keep=True):
            import_module("torch")


def main() -> None:
    """`ALLENNLP_LOG_LEVEL=INFO` shows everything that is logged; `ALLENNLP_DEBUG=1`, tracebacks."""
    from allennlp.common.checks import ConfigurationError
    from allennlp.common.util import SigTermReceived, install_sigterm_handler

    collect_seldom()
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    debugging = bool(os.environ.get("ALLENNLP_DEBUG"))
    if not debugging and "ALLENNLP_LOG_LEVEL" not in os.environ:
        _quieten()
    install_sigterm_handler()
    try:
        _run_command()
    except (KeyboardInterrupt, SigTermReceived):
        print("allennlp: interrupted", file=sys.stderr)
        sys.exit(_INTERRUPTED_STATUS)
    except (ConfigurationError, OSError, EOFError, FloatingPointError) as error:
        if debugging:
            raise
        sys.exit(f"allennlp: error: {printable(str(error))}")


def _run_command() -> None:
    with collector_paused(keep=True):
        from allennlp.commands import main as run
        from allennlp.common.util import import_module_and_submodules

        import_module_and_submodules("srl_plugins")
    run(prog="allennlp")


def _quieten() -> None:
    # Training, and each of its workers, sets up logging again from this variable.
    os.environ["ALLENNLP_LOG_LEVEL"] = "WARNING"
    root = logging.getLogger()
    root.setLevel(logging.WARNING)
    for handler in root.handlers:
        handler.setFormatter(_Plain())
    logging.getLogger("srl_plugins.experiments").setLevel(logging.INFO)  # its progress
    logging.getLogger("transformers").setLevel(logging.ERROR)  # lists each layer that we leave out
