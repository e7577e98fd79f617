"""What a run was made from: its config, data, code and versions."""

import json
import platform
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module, metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from allennlp.common.plugins import discover_plugins

from srl_plugins.training.digests import digest, file_digest, named_files

RECORD_FILE = "record.json"

Record = dict[str, Any]

_LIBRARIES = "srl_plugins", "torch", "transformers", "tokenizers", "numpy"
_SEEDS = "random_seed", "numpy_seed", "pytorch_seed"


def run_record(config: dict[str, Any], packages: Iterable[str] = ()) -> Record:
    """`code` has a hash for this package, each plugin and each of the included `packages`."""
    names = {"srl_plugins", *discover_plugins(), *packages}
    modules = sorted({own for name in names for own in _with_local_imports(name, set())})
    versions = {name: metadata.version(name) for name in _LIBRARIES}
    return {
        "config": config,
        "data": {str(path): file_digest(path) for path in named_files(config)},
        "code": {name: digest(list(map(file_digest, _sources(name)))) for name in modules},
        "versions": versions | {"python": platform.python_version()},
    }


def read_record(folder: Path) -> Record | None:
    path = folder / RECORD_FILE
    return json.loads(path.read_bytes()) if path.exists() else None


def differences(first: Record, second: Record) -> list[str]:
    """Which of the four parts differ. Seeds do not count."""

    def unseeded(part: Record) -> Record:
        return {key: value for key, value in part.items() if key not in _SEEDS}

    return [key for key in first if unseeded(first[key]) != unseeded(second.get(key, {}))]


def _with_local_imports(name: str, seen: set[str]) -> Iterator[str]:
    """A module's top-level package, and those that it imports from outside any installation."""
    seen.add(top := name.partition(".")[0])
    yield top
    import_module(name)
    if top == "srl_plugins":
        return
    own = [module for key, module in list(sys.modules.items()) if key.partition(".")[0] == top]
    for value in (value for module in own for value in list(vars(module).values())):
        used = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        other = used.partition(".")[0] if isinstance(used, str) else ""
        if other not in seen and _is_local(other):
            yield from _with_local_imports(other, seen)


def _is_local(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None)
    if file is None or name.startswith(("allennlp", "__main__")) or name in sys.stdlib_module_names:
        return False
    return not {"site-packages", "dist-packages"} & set(Path(file).parts)


def _sources(name: str) -> list[Path]:
    module = import_module(name)
    if not hasattr(module, "__path__"):
        return [Path(str(module.__file__))]
    return sorted(file for folder in module.__path__ for file in Path(folder).rglob("*.py"))
