"""Importing spaCy without its command line, which takes over a quarter of that import's time."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

# spaCy imports this module for `spacy.info`, and with it typer, requests, jinja2 and more.
_INFO = "spacy.cli.info"


def import_spacy() -> Any:
    """What is left out, such as `spacy.cli` and `spacy.displacy`, is imported when it is used."""
    if "spacy" in sys.modules:
        return import_module("spacy")

    def info(*args: Any, **kwargs: Any) -> Any:
        return import_module(_INFO).info(*args, **kwargs)

    def left_out(name: str) -> Any:
        if name not in ("cli", "displacy"):
            raise AttributeError(f"module 'spacy' has no attribute {name!r}")
        return import_module(f"spacy.{name}")

    sys.modules[_INFO] = stand_in = ModuleType(_INFO)
    vars(stand_in)["info"] = info
    try:
        spacy = import_module("spacy")
    finally:
        del sys.modules[_INFO]
    vars(spacy).setdefault("__getattr__", left_out)
    return spacy
