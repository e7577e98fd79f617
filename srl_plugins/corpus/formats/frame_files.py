"""PropBank's frame files: each roleset's meaning, the words that evoke it, and its roles.

Releases before 3.0 have no aliases. They keep a lemma's verb, noun and adjective in files of their
own, such as `offer-v.xml` and `offer-n.xml`, which may use the same roleset names.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from srl_plugins.corpus.files import READ_ERRORS, CorpusError, StrPath, corpus_files, open_file
from srl_plugins.lexicon.rolesets import Role, Roleset

_FRAME_FILE = re.compile(r".*?(?:-([vnj]))?\.xml(?:\.(?:gz|bz2|xz|zst))?", re.IGNORECASE)


def read_frame_files(location: StrPath) -> Iterator[tuple[Roleset, list[Element]]]:
    """The rolesets of the XML files in a folder or glob, each with its `<example>` elements.

    A roleset that the files of several word classes define has the aliases and examples of all,
    and the verb's meanings.
    """
    found: dict[str, tuple[Roleset, list[Element]]] = {}
    defined = set()
    for path, pos in _files_with_verbs_first(location):
        try:
            with open_file(path) as file:
                root = parse_frame_file(file.read(), path)
        except READ_ERRORS as error:
            raise CorpusError(f"{path}: cannot be read as a frame file ({error})") from None
        for predicate in root.iter("predicate"):
            for element in predicate.iter("roleset"):
                roleset = _roleset(element, predicate.get("lemma", ""), pos)
                if roleset.name and (roleset.name, pos) not in defined:
                    defined.add((roleset.name, pos))
                    first, examples = found.get(roleset.name, (roleset, []))
                    examples += element.findall("example")
                    found[roleset.name] = _joined(first, roleset), examples
    if not found:
        raise CorpusError(
            f"{location} holds no XML frame file with a <roleset>. "
            "'allennlp srl-prepare frames data/frames' fetches the English ones."
        )
    yield from found.values()


def parse_frame_file(content: bytes, origin: StrPath) -> Element:
    try:
        return ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise CorpusError(f"{origin}: cannot be read as a frame file ({error})") from None


def _files_with_verbs_first(location: StrPath) -> list[tuple[Path, str]]:
    """Each with the part of speech that its name gives."""
    matches = ((path, _FRAME_FILE.fullmatch(path.name)) for path in corpus_files(location))
    files = [(path, (match[1] or "v").lower()) for path, match in matches if match]
    return sorted(files, key=lambda file: "vnj".index(file[1]))


def _joined(first: Roleset, second: Roleset) -> Roleset:
    aliases = tuple(dict.fromkeys(first.aliases + second.aliases))
    return replace(first, aliases=aliases, roles={**second.roles, **first.roles})


def _roleset(element: Element, lemma: str, pos: str) -> Roleset:
    aliases = [(_tidy(alias.text), alias.get("pos", pos)) for alias in element.iter("alias")]
    roles = {
        f"ARG{number}": _role(role)
        for role in element.iter("role")
        if (number := role.get("n", "")).isdigit()
    }
    classes = {link.get("class", "") for link in element.iter("lexlink")} - {""}
    return Roleset(
        _tidy(element.get("id")),
        _tidy(element.get("name")),
        tuple(dict.fromkeys(alias for alias in aliases or [(lemma, pos)] if alias[0])),
        roles,
        tuple(sorted(classes)),
    )


def _role(element: Element) -> Role:
    links = [link.text for link in element.iter("rolelink") if link.get("resource") == "VerbNet"]
    links += [link.get("vntheta") for link in element.iter("vnrole")]  # before release 3.4
    function, thematic = _tidy(element.get("f")), _tidy(links[0] if links else "")
    meaning = _tidy(element.get("descr"))  # a few files write `Thing Sold`, and most `thing sold`
    return Role(
        meaning.lower() if meaning.istitle() else meaning, function.upper(), thematic.lower()
    )


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())
