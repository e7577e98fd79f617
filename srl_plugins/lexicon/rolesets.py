"""A roleset such as `serve.02`: its roles, and the parts of its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Role:
    """A numbered role.

    Attributes:
        meaning: what it is in this roleset, such as `buyer`.
        function: PropBank's function tag, such as `PAG` for an agent or `GOL` for a goal.
        thematic: VerbNet's role, if the frame file links one.
    """

    meaning: str
    function: str = ""
    thematic: str = ""


@dataclass(frozen=True, slots=True)
class Roleset:
    """One sense of a predicate.

    Attributes:
        name: such as `sell.01`.
        aliases: (lemma, part of speech), as in the files: `("sale", "n")`, `("sell_off", "v")`.
        roles: by label, such as `ARG2`.
        classes: the VerbNet classes and FrameNet frames that the file links to it.
    """

    name: str
    meaning: str
    aliases: tuple[tuple[str, str], ...]
    roles: Mapping[str, Role]
    classes: tuple[str, ...] = ()

    def to_json(self) -> list[Any]:
        roles = {label: [r.meaning, r.function, r.thematic] for label, r in self.roles.items()}
        return [self.name, self.meaning, self.aliases, roles, self.classes]

    @classmethod
    def from_json(cls, values: list[Any]) -> "Roleset":
        name, meaning, aliases, roles, classes = values
        parsed = {label: Role(*role) for label, role in roles.items()}
        return cls(name, meaning, tuple(map(tuple, aliases)), parsed, tuple(classes))


def split_roleset(roleset: str) -> tuple[str, str | None]:
    """(lemma, sense), by the CoNLL-2009 scorer's rule: exactly one dot, with text on both sides."""
    parts = roleset.split(".")
    return (parts[0], parts[1]) if len(parts) == 2 and all(parts) else (roleset, None)


def sense_key(roleset: str | None) -> str | None:
    """What the scorer compares: `b.01`, `x.1` and `01` all have the same key."""
    if roleset is None:
        return None
    sense = split_roleset(roleset)[1] or roleset
    return sense.lstrip("0") if sense.isascii() and sense.isdigit() else sense
