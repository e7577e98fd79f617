"""The manual's two generated pages. `python -m tests.reference` writes them."""

import argparse
import dataclasses
import inspect
import re
import sys
from importlib import import_module
from itertools import groupby
from pkgutil import walk_packages

from allennlp.commands import Subcommand
from allennlp.common import FromParams, Lazy, Registrable
from allennlp.common.from_params import infer_method_params
from allennlp.common.util import import_module_and_submodules

import srl_plugins
from tests.data import ROOT

# Arguments that AllenNLP or the owning model fills in, and that no config sets.
FILLED_IN = {
    *("vocab", "serialization_dir", "restoring", "input_dim", "model_parameters", "kwargs"),
    *("roles", "relations", "lexicon", "dim", "spans", "relation_namespace"),
}
FILLED_IN_FOR = {
    "Predictor": {"model", "dataset_reader"},
    "LearningRateScheduler": {"optimizer"},
    "RolesetChooser": {"language"},
}
MISSING = "UNDOCUMENTED"

REFERENCE_INTRODUCTION = """# Config reference

A config names each part by its `type`, and sets that part's keys beside it. This page lists every
type that the package registers, and every command. [Training](training.md#configs) shows how
configs are put together. `python -m tests.reference` generates the page from the code.
"""
API_INTRODUCTION = """# Python interface

These names are public: each is in its package's `__all__`. If a release changes one, the
[changelog](../CHANGELOG.md) says what to do. [Extending](extending.md) shows how a new model uses
them. `python -m tests.reference` generates the page from the code.
"""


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


def one_line(text):
    return " ".join(text.split()).replace("|", "\\|").replace("](", "] (")


def summary(thing):
    is_generated = dataclasses.is_dataclass(thing) and thing.__doc__.startswith(
        f"{thing.__name__}("
    )
    own = None if is_generated else thing.__doc__
    return one_line(own.split("\n\n")[0]) if own else MISSING


def described_keys(cls):
    """From the `Args:` of the docstring, where one entry may name several keys."""
    section = inspect.cleandoc(cls.__doc__ or "").partition("Args:\n")[2]
    entries = re.findall(r"(?m)^    (\w[\w, ]*): (.*(?:\n        .*)*)", section)
    return {key: one_line(text) for keys, text in entries for key in keys.split(", ")}


def default_text(parameter):
    if parameter is None or parameter.default is parameter.empty:
        return "required"
    value = parameter.default
    if isinstance(value, Lazy):
        return "`{}`"
    spelt = {True: "true", False: "false"}[value] if isinstance(value, bool) else repr(value)
    return f"`{'null' if value is None else spelt}`"


def parameters_of(cls):
    """Those that this very class declares."""
    makers = (vars(cls).get(name) for name in ("from_partial_objects", "__init__"))
    functions = [getattr(own, "__func__", own) for own in makers if own]
    return {
        k: v for own in reversed(functions) for k, v in inspect.signature(own).parameters.items()
    }


def keys_text(cls, keys, anchors):
    """A table of the class's own keys, and a line for those of its bases."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("srl_plugins")]
    rows, inherited, stock = [], {}, []
    for key in dict.fromkeys([*keys, *described_keys(cls)]):
        owners = [base for base in ours if key in described_keys(base)]
        declared = next(
            (parameters_of(b)[key] for b in cls.__mro__ if key in parameters_of(b)), None
        )
        if owners and owners[0] is not cls and owners[0] in anchors:
            inherited[f"[`{anchors[owners[0]]}`](#{anchors[owners[0]].lower()})"] = None
        elif owners:
            default = default_text(declared) if declared else ""
            rows.append(f"| `{key}` | {default} | {described_keys(owners[0])[key]} |")
        elif any(
            key in parameters_of(b) for b in cls.__mro__ if b.__module__.startswith("allennlp")
        ):
            stock.append(f"`{key}`")
        else:
            rows.append(f"| `{key}` | | {MISSING} |")
    parts = ["\n".join(["| key | default | meaning |\n|---|---|---|", *rows])] if rows else []
    parts += [f"It also takes the keys of {', '.join(inherited)}."] if inherited else []
    return parts + ([f"AllenNLP's own keys: {', '.join(stock)}."] if stock else [])


def command_text(cls):
    parser = cls().add_subparser(argparse.ArgumentParser().add_subparsers())
    rows = list(dict.fromkeys(_option_rows(parser)))
    return ["\n".join(["| argument | meaning |\n|---|---|", *rows])]


def _option_rows(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for choice in action._choices_actions:
                yield f"| `{choice.dest}` | {one_line(choice.help)} |"
            for inner in action.choices.values():
                yield from (row for row in _option_rows(inner) if row.startswith("| `-"))
        elif action.dest != "help":
            names = ", ".join(f"`{own}`" for own in action.option_strings or [action.dest.upper()])
            choices = action.choices and f"one of {', '.join(map(str, action.choices))}"
            meaning = "; ".join(filter(None, [action.help, choices])) or MISSING
            yield f"| {names} | {one_line(meaning)} |"


def our_classes():
    modules = (own for name, own in list(sys.modules.items()) if name.startswith("srl_plugins."))
    found = {cls for own in modules for cls in vars(own).values() if inspect.isclass(cls)}
    ours = (cls for cls in found if cls.__module__.startswith("srl_plugins."))
    return sorted(ours, key=lambda cls: cls.__name__)


def reference_page():
    entries = sorted(
        (
            (base.__name__, name, cls, config_keys(cls, maker))
            for base, name, cls, maker in registered()
        ),
        key=lambda entry: (entry[0] == "Subcommand", entry[0] != "Model", *entry[:2]),
    )
    anchors = {cls: name for _, name, cls, _ in entries}
    unnamed = [
        cls
        for cls in our_classes()
        if issubclass(cls, FromParams)
        and cls not in anchors
        and (described_keys(cls) or not issubclass(cls, Registrable))
        and not cls.__module__.startswith("srl_plugins.experiments")
    ]
    anchors |= {cls: cls.__name__ for cls in unnamed}
    shared = "Shared keys, and parts without a type"
    entries += [
        (shared, c.__name__, c, [k for k in parameters_of(c) if k != "self"]) for c in unnamed
    ]
    parts = [REFERENCE_INTRODUCTION.rstrip()]
    for kind, group in groupby(entries, lambda entry: entry[0]):
        parts.append(f"## {kind}")
        for _, name, cls, keys in group:
            keys = [key for key in keys if key not in FILLED_IN | FILLED_IN_FOR.get(kind, set())]
            details = (
                command_text(cls) if issubclass(cls, Subcommand) else keys_text(cls, keys, anchors)
            )
            parts += [f"### `{name}`", summary(cls), *details]
    return "\n\n".join(parts).replace("`restoring`", "restoring") + "\n"


def packages():
    inner = walk_packages(srl_plugins.__path__, "srl_plugins.")
    return [srl_plugins, *(import_module(own.name) for own in inner if own.ispkg)]


def call_text(name, thing):
    function = thing.__init__ if inspect.isclass(thing) else thing
    if not inspect.isfunction(function := inspect.unwrap(function)):
        return f"`{name}`"
    names = (own.name for own in inspect.signature(function).parameters.values())
    return f"`{name}({', '.join(own for own in names if own not in ('self', 'cls'))})`"


def api_page():
    parts = [API_INTRODUCTION.rstrip()]
    for package in (found for found in packages() if getattr(found, "__all__", None)):
        rows = []
        for name in package.__all__:
            if name == "__version__":
                rows.append("| `__version__` | The release. |")
                continue
            thing = getattr(package, name)
            rows.append(f"| {call_text(name, thing)} | {summary(thing)} |")
            if package is not srl_plugins and name in srl_plugins.__all__:
                continue
            for key, member in vars(thing).items() if inspect.isclass(thing) else ():
                member = getattr(member, "fget", getattr(member, "__func__", member))
                is_public = inspect.isfunction(member) and not key.startswith("_")
                if is_public and member.__doc__:
                    own = (
                        f"`.{key}`"
                        if isinstance(vars(thing)[key], property)
                        else call_text(f".{key}", member)
                    )
                    rows.append(f"| &emsp;{own} | {summary(member)} |")
        parts += [f"## `{package.__name__}`", summary(package)]
        parts.append("\n".join(["| name | what it is |\n|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


PAGES = {"docs/reference.md": reference_page, "docs/api.md": api_page}

if __name__ == "__main__":
    for path, page in PAGES.items():
        (ROOT / path).write_text(page(), encoding="utf-8")
