"""PropBank's frame files: each roleset's meaning, the words that evoke it, and its roles."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from xopen import xopen

from srl_plugins.corpus.files import CorpusError, StrPath, corpus_files
from srl_plugins.lexicon.rolesets import Role, Roleset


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
