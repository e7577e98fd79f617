"""PropBank's frame files: each roleset's meaning, the words that evoke it, and its roles."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from xopen import xopen

from srl_plugins.corpus.files import CorpusError, StrPath, corpus_files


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


def read_frame_files(location: StrPath) -> Iterator[tuple[Roleset, list[Element]]]:
    """The rolesets of the XML files in a folder or glob, each with its `<example>` elements."""
    names: set[str] = set()
    for path in corpus_files(location):
        if not path.name.lower().endswith((".xml", ".xml.gz")):
            continue
        try:
            with xopen(path, "rb", threads=0) as file:
                root = ElementTree.parse(file).getroot()
        except (ElementTree.ParseError, OSError, EOFError, ValueError) as error:
            raise CorpusError(f"{path}: cannot be read as a frame file ({error})") from None
        for predicate in root.iter("predicate"):
            for element in predicate.iter("roleset"):
                roleset = _roleset(element, predicate.get("lemma", ""))
                if roleset.name and roleset.name not in names:
                    names.add(roleset.name)
                    yield roleset, element.findall("example")
    if not names:
        raise CorpusError(
            f"{location} holds no XML frame file with a <roleset>. "
            "'allennlp srl-prepare frames data/frames' fetches the English ones."
        )


def _roleset(element: Element, lemma: str) -> Roleset:
    aliases = [(_tidy(alias.text), alias.get("pos", "v")) for alias in element.iter("alias")]
    roles = {
        f"ARG{number}": _role(role)
        for role in element.iter("role")
        if (number := role.get("n", "")).isdigit()
    }
    classes = {link.get("class", "") for link in element.iter("lexlink")} - {""}
    return Roleset(
        _tidy(element.get("id")),
        _tidy(element.get("name")),
        # Releases before 3.0 have no aliases, and frame verbs alone.
        tuple(dict.fromkeys(alias for alias in aliases or [(lemma, "v")] if alias[0])),
        roles,
        tuple(sorted(classes)),
    )


def _role(element: Element) -> Role:
    links = (link.text for link in element.iter("rolelink") if link.get("resource") == "VerbNet")
    function, thematic = _tidy(element.get("f")), _tidy(next(links, ""))
    meaning = _tidy(element.get("descr"))  # a few files write `Thing Sold`, and most `thing sold`
    return Role(
        meaning.lower() if meaning.istitle() else meaning, function.upper(), thematic.lower()
    )


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())
