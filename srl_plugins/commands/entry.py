"""What happens around every `allennlp` command: a tuned process, a quiet terminal, and messages.

This is the one place that changes the process. As a library, the package leaves it alone.
"""

import atexit
import gc
import logging
import os
import sys
from pathlib import Path

from srl_plugins.reports.rendering import printable

# An idle OpenMP thread spins for milliseconds, on the core that another job's thread needs. This
# wait is long enough to catch the next operation of a batch, and far shorter than a time slice.
_SHORT_WAITS = {"GOMP_SPINCOUNT": "2000", "KMP_BLOCKTIME": "0"}
# oneDNN and torch each keep the kernels of the last 1,024 shapes. Under AVX-512 those are large,
# and a long stream would fill a gigabyte with kernels that it used once.
_KERNEL_CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")
_INTERRUPTED_STATUS = 130


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        return printable(level + super().format(record))


def prepare_process() -> None:
    """Runs before torch is imported, also in a program that only uses AllenNLP as a library."""
    if _is_command():
        _tune_process()


def _is_command() -> bool:
    """Under `python -m allennlp`, the program's name is `-m` at first, and then `__main__.py`."""
    program = Path(*sys.argv[:1])
    as_module = program.name in ("-m", "__main__.py") and "allennlp" in sys.orig_argv
    return as_module or program.stem == "allennlp"


def _tune_process() -> None:
    """A variable that the user has set wins."""
    # Imports make much and free little, so they collect seldom. Freezing skips the last collection.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if not os.environ.keys() & {"OMP_WAIT_POLICY", *_SHORT_WAITS}:
        os.environ.update(_SHORT_WAITS)
    os.environ.setdefault("TQDM_DELAY", "2")  # quick steps need no progress bar

    import torch  # it reads the waits as it is imported

    from srl_plugins.modules.inference.threads import usable_cores

    has_avx512 = torch.cpu.get_capabilities().get("avx512_f")
    for name in _KERNEL_CACHES:
        os.environ.setdefault(name, "64" if has_avx512 else "256")
    if (cores := usable_cores()) < torch.get_num_threads():
        torch.set_num_threads(cores)
        os.environ["OMP_NUM_THREADS"] = str(cores)  # for the processes that the command starts


def main() -> None:
    """`ALLENNLP_LOG_LEVEL=INFO` shows everything that is logged; `ALLENNLP_DEBUG=1`, tracebacks."""
    from allennlp.common.checks import ConfigurationError
    from allennlp.common.util import SigTermReceived, install_sigterm_handler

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
    from allennlp.commands import main as run
    from allennlp.common.util import import_module_and_submodules

    import_module_and_submodules("srl_plugins")
    if _is_command():
        # Only the collector frees a sentence's frames, which refer back to it. So every third
        # collection is a full one, and those are quick once the imports are frozen.
        gc.freeze()
        gc.set_threshold(25_000, 0, 0)
    run(prog="allennlp")


def _quieten() -> None:
    # Training, and each of its workers, sets up logging again from this variable.
    os.environ["ALLENNLP_LOG_LEVEL"] = "WARNING"
    root = logging.getLogger()
    root.setLevel(logging.WARNING)
    for handler in root.handlers:
        handler.setFormatter(_Plain())
    logging.getLogger("srl_plugins.experiments").setLevel(logging.INFO)  # its progress
    logging.getLogger("transformers").setLevel(logging.ERROR)
