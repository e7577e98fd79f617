"""The manual's two generated pages. `python -m tests.reference` writes them."""

import argparse
import dataclasses
import inspect
import re
import sys
from collections import Counter
from importlib import import_module
from pkgutil import walk_packages

from allennlp.commands import Subcommand
from allennlp.common import FromParams, Lazy, Registrable
from allennlp.common.from_params import infer_method_params
from allennlp.common.util import import_module_and_submodules
from more_itertools import map_reduce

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
    "Trainer": {
        *("model", "data_loader", "validation_data_loader", "ddp_wrapped_model"),
        *("distributed", "local_rank", "world_size", "use_amp"),  # the last is refused
    },
}
MISSING = "UNDOCUMENTED"
UNTYPED = "Base classes, and parts without a type"
# Those that users call or subclass most. The methods of other packages are only named.
DETAILED_PACKAGES = re.compile(r"srl_plugins(\.(corpus|models.*|predictors|tables))?")

REFERENCE_INTRODUCTION = """# Config reference

A [config](training.md#configs) names each part by its `type`, and sets that part's keys beside it.
This page lists every type that the package registers, and every [command](#commands).
A type that extends another takes its keys too. `python -m tests.reference` writes the page."""
COMMANDS_INTRODUCTION = """## Commands

`allennlp COMMAND --help` also describes the arguments that come from AllenNLP.
Several commands share these options:"""
API_INTRODUCTION = """# Python interface

The names in each package's `__all__` are public. The [changelog](../CHANGELOG.md) notes any change.
A class that a config builds links to its arguments in the config reference. `help()` describes the
methods that are only named here. `python -m tests.reference` writes the page."""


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


def code_list(names):
    return ", ".join(f"`{name}`" for name in names)


def table(headers, rows):
    lines = (f"| {' | '.join(cells)} |" for cells in rows)
    return "\n".join([f"| {' | '.join(headers)} |", "|---" * len(headers) + "|", *lines])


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
    if parameter.kind is parameter.VAR_KEYWORD:
        return ""
    if parameter.default is parameter.empty:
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


def sorted_keys(cls, keys, hidden, anchors):
    """The rows of the class's own keys, the nearest bases with further keys, and AllenNLP's."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("srl_plugins")]
    rows, bases, stock = [], {}, []
    for key in dict.fromkeys([*keys, *described_keys(cls)]):
        owner = next((base for base in ours if key in described_keys(base)), None)
        declaring = [base for base in cls.__mro__ if key in parameters_of(base)]
        if key in hidden:
            continue
        if owner is not cls and owner in anchors:
            bases[owner] = None
        elif owner:
            default = default_text(parameters_of(declaring[0])[key]) if declaring else ""
            rows.append((key, default, described_keys(owner)[key]))
        elif any(base.__module__.startswith("allennlp") for base in declaring):
            stock.append(key)
        else:
            rows.append((key, "", MISSING))
    nearest = [base for base in bases if not any(base in other.__mro__[1:] for other in bases)]
    return rows, nearest, stock


def keys_table(rows):
    """Keys with one description share a row."""
    merged = []
    for meaning, group in map_reduce(rows, lambda row: row[2]).items():
        keys, defaults, _ = zip(*group, strict=True)
        shown = defaults[:1] if len(set(defaults)) == 1 else defaults
        merged.append((code_list(keys), ", ".join(shown), meaning))
    return table(["key", "default", "meaning"], merged)


def kind_parts(kind, entries, anchors):
    """AllenNLP's keys are listed once if every type of the kind has the same."""
    hidden = FILLED_IN | FILLED_IN_FOR.get(kind, set())
    types = {cls: sorted_keys(cls, keys, hidden, anchors) for _, _, cls, keys in entries}
    stock_lists = {tuple(stock) for _, _, stock in types.values()}
    shared = stock_lists.pop() if len(stock_lists) == 1 and len(types) > 1 else ()
    yield f"## {kind}"
    if shared:
        yield f"These all take AllenNLP's {code_list(shared)}."
    for cls, (rows, bases, stock) in types.items():
        text = summary(cls)
        if bases:
            links = (f"[`{anchors[base]}`](#{anchors[base].lower()})" for base in bases)
            text += f" It extends {' and '.join(links)}."
        if stock and not shared and kind != UNTYPED:
            text += f" It takes AllenNLP's {code_list(stock)}."
        yield from (f"### `{anchors[cls]}`", text)
        if rows:
            yield keys_table(rows)


def command_parts(commands):
    arguments = {name: argument_rows(cls) for name, cls in commands.items()}
    stock = {name: stock_rows(cls) for name, cls in commands.items()}
    uses = Counter(row for name in commands for row in arguments[name] if row not in stock[name])
    shared = [row for row, count in uses.items() if count > 1 and row[0].startswith("`-")]
    yield from (COMMANDS_INTRODUCTION, table(["option", "meaning"], shared))
    for name, rows in arguments.items():
        text = summary(commands[name])
        for title, listed in ("It takes AllenNLP's", stock[name]), ("It shares", shared):
            if names := [row[0] for row in rows if row in listed]:
                text += f" {title} {', '.join(names)}."
        yield from (f"### `{name}`", text)
        if rest := [row for row in rows if row not in (*stock[name], *shared)]:
            yield table(["argument", "meaning"], rest)


def stock_rows(cls):
    """Those of the command of AllenNLP's that this one replaces, if there is one."""
    base = next(base for base in cls.__mro__ if base.__module__.startswith("allennlp"))
    if base is Subcommand:
        return []
    return argument_rows(type(base.__name__, (base,), {"name": "stock"}))


def argument_rows(cls):
    parser = cls().add_subparser(argparse.ArgumentParser().add_subparsers())
    return list(dict.fromkeys(_parser_rows(parser)))


def _parser_rows(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for choice in action._choices_actions:
                yield f"`{choice.dest}`", one_line(choice.help)
            for inner in action.choices.values():
                yield from (row for row in _parser_rows(inner) if row[0].startswith("`-"))
        elif action.dest != "help":
            choices = action.choices and f"one of {', '.join(map(str, action.choices))}"
            meaning = "; ".join(filter(None, [action.help, choices])) or MISSING
            yield code_list(action.option_strings or [action.dest.upper()]), one_line(meaning)


def our_classes():
    modules = (own for name, own in list(sys.modules.items()) if name.startswith("srl_plugins."))
    found = {cls for own in modules for cls in vars(own).values() if inspect.isclass(cls)}
    ours = (cls for cls in found if cls.__module__.startswith("srl_plugins."))
    return sorted(ours, key=lambda cls: cls.__name__)


def config_entries():
    """(kind, name, class, keys) for all that a config builds, and for the commands."""
    entries = sorted(
        (
            (base.__name__, name, cls, config_keys(cls, maker))
            for base, name, cls, maker in registered()
        ),
        key=lambda entry: (entry[0] != "Model", *entry[:2]),
    )
    typed = {cls for _, _, cls, _ in entries}
    return entries + [
        (UNTYPED, cls.__name__, cls, config_keys(cls, cls.__init__))
        for cls in our_classes()
        if issubclass(cls, FromParams)
        and cls not in typed
        and (described_keys(cls) or not issubclass(cls, Registrable))
        and not cls.__module__.startswith("srl_plugins.experiments")
    ]


def reference_page():
    entries = config_entries()
    anchors = {cls: name for _, name, cls, _ in entries}
    kinds = map_reduce(entries, lambda entry: entry[0])
    commands = {name: cls for _, name, cls, _ in kinds.pop("Subcommand")}
    parts = [REFERENCE_INTRODUCTION]
    for kind, group in kinds.items():
        parts += kind_parts(kind, group, anchors)
    return "\n\n".join([*parts, *command_parts(commands)]) + "\n"


def packages():
    inner = walk_packages(srl_plugins.__path__, "srl_plugins.")
    return [srl_plugins, *(import_module(own.name) for own in inner if own.ispkg)]


def call_text(name, thing):
    function = thing.__init__ if inspect.isclass(thing) else thing
    if not inspect.isfunction(function := inspect.unwrap(function)):
        return f"`{name}`"
    names = (key for key in inspect.signature(function).parameters if key not in ("self", "cls"))
    return f"`{name}({', '.join(key for key in names if not key.startswith('_'))})`"


def members_of(thing):
    """(name, call, summary) for a class's own public methods and properties with a docstring."""
    for key, member in vars(thing).items() if inspect.isclass(thing) else ():
        function = getattr(member, "fget", getattr(member, "__func__", member))
        if inspect.isfunction(function) and function.__doc__ and not key.startswith("_"):
            call = f"`.{key}`" if isinstance(member, property) else call_text(f".{key}", function)
            yield f".{key}", call, summary(function)


def name_rows(package, name, links):
    if name == "__version__":
        return [("`__version__`", "The release.")]
    thing = getattr(package, name)
    call, text, members = call_text(name, thing), summary(thing), list(members_of(thing))
    if thing in links:
        call, text = f"`{name}`", f"See {links[thing]}."
    if members and not DETAILED_PACKAGES.fullmatch(package.__name__):
        return [(call, f"{text} It has {code_list(key for key, _, _ in members)}.")]
    return [(call, text), *((f"&emsp;{call}", text) for _, call, text in members)]


def api_page():
    links = {
        cls: f"[`{name}`](reference.md#{name.lower()})" for _, name, cls, _ in config_entries()
    }
    parts = [API_INTRODUCTION]
    for package in (found for found in packages() if getattr(found, "__all__", None)):
        names, text = package.__all__, summary(package)
        repeated = [name for name in names if name in srl_plugins.__all__]
        if repeated and package is not srl_plugins:
            names = [name for name in names if name not in repeated]
            text += f" It also exports {code_list(repeated)}, as above."
        rows = (row for name in names for row in name_rows(package, name, links))
        parts += [f"## `{package.__name__}`", text, table(["name", "what it is"], rows)]
    return "\n\n".join(parts) + "\n"


PAGES = {"docs/reference.md": reference_page, "docs/api.md": api_page}

if __name__ == "__main__":
    for path, page in PAGES.items():
        (ROOT / path).write_text(page(), encoding="utf-8")
