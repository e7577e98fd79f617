"""What programs and configs may rely on. `python -m tests.public_names` adds what is new."""

import argparse
import inspect
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

from allennlp.commands import Subcommand
from allennlp.common import Registrable
from allennlp.common.from_params import infer_method_params
from allennlp.common.util import import_module_and_submodules

from srl_plugins._moved import MODULES

PINNED = Path(__file__).with_suffix(".txt")


def registered():
    """(base class, name, class, constructor) for each name of ours."""
    import_module_and_submodules("srl_plugins")
    return [
        (base, name, cls, getattr(cls, constructor or "__init__"))
        for base, entries in list(Registrable._registry.items())
        for name, (cls, constructor) in entries.items()
        if cls.__module__.startswith("srl_plugins.")
    ]


def config_keys(cls, constructor):
    return [key for key in infer_method_params(cls, constructor) if key not in ("self", "args")]


def public_names():
    """For each name, its config keys, flags or parameters."""
    names = {}
    for base, name, cls, constructor in registered():
        if base is Subcommand:
            parser = cls().add_subparser(argparse.ArgumentParser().add_subparsers())
            names[f"allennlp/{name}"] = sorted(set(_flags(parser)) - {"-h", "--help"})
        else:
            names[f"{base.__name__}/{name}"] = config_keys(cls, constructor)
    for old in MODULES:
        import_module(f"srl_plugins.{old}")
    for module_name, module in list(sys.modules.items()):
        if module_name.split(".")[0] == "srl_plugins" and "._" not in module_name:
            names |= _members(module, module_name)
    return names


def _flags(parser):
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from (name, *_flags(inner))


def _members(owner, prefix):
    names = {}
    earlier = [name for name in _pinned_members().get(prefix, ()) if hasattr(owner, name)]
    for name in {*vars(owner), *earlier}:
        find = inspect.getattr_static if inspect.isclass(owner) else getattr
        member = None if name.startswith("_") else find(owner, name)
        function = inspect.unwrap(member) if callable(member) else getattr(member, "__func__", None)
        own = inspect.isfunction(function) or inspect.isclass(function)
        if own and function.__module__.startswith("srl_plugins"):
            exported = inspect.isclass(owner) or hasattr(owner, "__path__")
            if not (exported or function.__module__ == prefix or f"{prefix}.{name}" in pinned()):
                continue
            called = function.__init__ if inspect.isclass(function) else function
            parameters = inspect.signature(called).parameters
            names[f"{prefix}.{name}"] = [own for own in parameters if own not in ("self", "cls")]
            is_home = function.__module__ == prefix or f"{prefix}.{name}" in _pinned_members()
            if inspect.isclass(function) and is_home:
                names |= _members(function, f"{prefix}.{name}")
    return names


@cache
def pinned():
    lines = PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else []
    return {name: parts for name, *parts in map(str.split, lines)}


@cache
def _pinned_members():
    members = {}
    for owner, _, name in (path.rpartition(".") for path in pinned()):
        members.setdefault(owner, []).append(name)
    return members


if __name__ == "__main__":
    names = public_names()
    for name, parts in pinned().items():
        names[name] = list(dict.fromkeys([*parts, *names.get(name, ())]))
    lines = (" ".join([name, *parts]) + "\n" for name, parts in sorted(names.items()))
    PINNED.write_text("".join(lines), encoding="utf-8")
