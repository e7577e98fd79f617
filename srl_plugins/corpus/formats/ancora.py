"""AnCora's XML: Spanish phrase trees, whose phrases carry the roles.

The predicates are the verbs with a semantic class (`lss`). A verb's arguments are those children of
its nearest clause that have a role, and its negation. Head rules give each sentence a dependency
tree, in which prepositions and main verbs are heads, as in CoNLL-2009. With `content_heads`, a
preposition depends on its noun instead. A numbered argument's `meaning` is its thematic role.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from srl_plugins.corpus.files import READ_ERRORS, CorpusError, StrPath, open_file
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source, Tree

NAME = "ancora"
WORD, TAG, LEMMA, PARSE_BIT = range(4)  # the columns of a sentence's `source.lines`

_XML_FILE = re.compile(r".*\.xml(\.(gz|bz2|xz|zst))?", re.IGNORECASE)
_CLAUSES = ("S", "sentence")
# By thematic role. Any other is ADV.
_MODIFIERS = {
    "atr": "PRD",
    "cau": "CAU",
    "des": "DIR",
    "efi": "PRD",
    "ext": "EXT",
    "fin": "PRP",
    "ins": "MNR",
    "loc": "LOC",
    "mnr": "MNR",
    "ori": "DIR",
    "tmp": "TMP",
}
_THEMATIC_ROLES = {
    "agt": "doer",
    "atr": "attribute",
    "ben": "beneficiary or recipient",
    "cau": "cause",
    "cot": "the other party",
    "des": "destination",
    "efi": "end state",
    "ein": "starting state",
    "exp": "experiencer",
    "ext": "extent",
    "fin": "purpose",
    "ins": "instrument",
    "loc": "place",
    "ori": "origin",
    "pat": "thing acted on",
    "src": "source",
    "tem": "thing concerned",
    "tmp": "time",
}
_TAGS = {
    "a": "ADJ",
    "c": "CONJ",
    "d": "DET",
    "f": "PUNCT",
    "i": "INTJ",
    "n": "NOUN",
    "p": "PRON",
    "r": "ADV",
    "s": "ADP",
    "v": "VERB",
    "w": "NUM",
    "z": "NUM",
}
_VERBAL = ("grup.verb", "infinitiu", "gerundi", "participi", "v")
# A phrase's head is its first child of the earliest kind here, or else its first but punctuation.
_HEAD_KINDS = {
    **dict.fromkeys(_CLAUSES, (*_VERBAL, "S", "sn", "sa", "s.a", "sp", "sadv")),
    **dict.fromkeys(_VERBAL, _VERBAL),
    **dict.fromkeys(("sa", "s.a"), ("grup.a", "sa", "s.a")),
    "sn": ("grup.nom", "sn"),
    "grup.nom": ("n", "p", "w", "z", "grup.nom", "a", "s.a"),
    "grup.a": ("a", "grup.a"),
    "sp": ("prep", "sp"),
    "sadv": ("grup.adv", "sadv"),
    "grup.adv": ("r", "grup.adv"),
    "spec": ("d", "z"),
}
_CONTENT_HEAD_KINDS = _HEAD_KINDS | {"sp": ("sn", "S", "sp", "sadv", "sa", "s.a")}


def is_document(path: StrPath) -> bool:
    """Only a file that is named as XML is opened, since a pipe can be read just once."""
    if not _XML_FILE.fullmatch(Path(path).name):
        return False
    start = _content(path, 1_000).replace(b"\0", b"")  # in UTF-16 too
    return b"<article" in start and b"<sentence" in start


def read_document(path: StrPath) -> list[Sentence]:
    return parse_document(_content(path), str(path))


def _content(path: StrPath, size: int = -1) -> bytes:
    try:
        with open_file(path) as file:
            return file.read(size)
    except READ_ERRORS as error:
        raise CorpusError(f"{path}: cannot be read ({error})") from None


def parse_document(content: bytes, origin: str, content_heads: bool = False) -> list[Sentence]:
    """The sentences that have words."""
    sentences, head_kinds = [], _CONTENT_HEAD_KINDS if content_heads else _HEAD_KINDS
    try:
        for part, (line, element) in enumerate(_sentence_elements(content)):
            if (layout := _Layout(element, head_kinds)).rows:
                lines = tuple(" ".join(row) for row in layout.rows)
                sentences.append(layout.sentence(Source(NAME, origin, line, lines, part=part)))
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise CorpusError(f"{origin}: cannot be read as AnCora's XML ({error})") from None
    return sentences


def _sentence_elements(content: bytes) -> list[tuple[int, Element]]:
    """Each with the line that it starts on."""
    parser: Any = ElementTree.XMLPullParser(["start"])
    found = []
    for number, line in enumerate(content.splitlines(keepends=True), start=1):
        parser.feed(line)
        found += [(number, node) for _, node in parser.read_events() if node.tag == "sentence"]
    parser.close()
    return found


class _Layout:
    """A sentence's words, each phrase's span of them, and the tree that the head rules give."""

    def __init__(self, root: Element, head_kinds: Mapping[str, Sequence[str]]) -> None:
        self._head_kinds = head_kinds
        self.rows: list[list[str]] = []
        self._spans: dict[Element, tuple[int, int]] = {}
        self._arcs: dict[int, tuple[int, str]] = {}
        self._verbs: list[tuple[Element, Element]] = []  # each with its clause
        if (head := self._visit(root, root)) is not None:
            self._arcs[head] = 0, "sentence"

    def sentence(self, source: Source) -> Sentence:
        heads, relations = zip(*(self._arcs[word] for word in range(len(self.rows))), strict=True)
        frames = tuple(self._frame(verb, clause) for verb, clause in self._verbs)
        words = tuple(row[WORD] for row in self.rows)
        return Sentence(words, frames, labelled=True, tree=Tree(heads, relations), source=source)

    def _visit(self, node: Element, clause: Element) -> int | None:
        """Returns the position of its head word. A dropped subject, for one, has no words."""
        start = len(self.rows)
        if "wd" in node.attrib:
            head = self._add_words(node)
            if head is not None and _is_predicate(node):
                self._verbs.append((node, clause))
        else:
            clause = node if node.tag in _CLAUSES else clause
            visited = [(child, self._visit(child, clause)) for child in node]
            head = self._join(node, {child: word for child, word in visited if word is not None})
        if head is not None:
            self._spans[node] = start, len(self.rows)
        return head

    def _add_words(self, leaf: Element) -> int | None:
        """A token such as `llevar_a_cabo` is several words, which depend on the first."""
        start, words = len(self.rows), _parts(leaf.get("wd"))
        lemmas = _parts(leaf.get("lem"))
        tag = "PROPN" if leaf.get("postype") == "proper" else _TAGS.get(leaf.tag, "X")
        for index, word in enumerate(words):
            lemma = lemmas[index] if len(lemmas) == len(words) else word
            self.rows.append([word, "X" if index and tag == "VERB" else tag, lemma, "*"])
            if index:
                self._arcs[start + index] = start + 1, "mwe"
        return start if words else None

    def _join(self, phrase: Element, heads: dict[Element, int]) -> int | None:
        """Makes the other children depend on the head child, and writes the phrase's brackets."""
        if not heads:
            return None
        kinds = self._head_kinds.get(phrase.tag, ())

        def rank(child: Element) -> tuple[bool, int, bool]:
            has_verb = child.tag in _VERBAL and any(map(_is_predicate, child.iter()))
            place = kinds.index(child.tag) if child.tag in kinds else len(kinds)
            return not has_verb, place, child.tag == "f"

        head = heads[min(heads, key=rank)]
        for child, word in heads.items():
            if word != head:
                self._arcs[word] = head + 1, "_".join(_parts(child.get("func"))) or child.tag
        first = self.rows[self._spans[next(iter(heads))][0]]
        first[PARSE_BIT] = f"({'S' if phrase.tag in _CLAUSES else phrase.tag}{first[PARSE_BIT]}"
        self.rows[-1][PARSE_BIT] += ")"
        return head

    def _frame(self, verb: Element, clause: Element) -> Frame:
        predicate, end = self._spans[verb]
        pieces = [Argument(predicate, end, "V")]
        for child in clause:
            if child in self._spans and (role := _role(child)):
                start, stop = self._spans[child]
                if not start <= predicate < stop:
                    thematic = "" if role.startswith("ARGM") else child.get("tem", "")
                    meaning = _THEMATIC_ROLES.get(thematic)
                    pieces.append(Argument(start, stop, role, meaning=meaning))
        lemma = "_".join(_parts(verb.get("lem") or verb.get("wd")))
        return Frame.of_pieces(
            predicate, pieces, f"{lemma}.{verb.attrib['lss'][:2].lower()}", lemma
        )


def _is_predicate(node: Element) -> bool:
    return node.tag == "v" and bool(node.get("lss"))


def _role(phrase: Element) -> str | None:
    """By PropBank's name. `argL`, a part of an idiom, is no argument."""
    label = phrase.get("arg", "")
    if label == "argM":
        return f"ARGM-{_MODIFIERS.get(phrase.get('tem', ''), 'ADV')}"
    if re.fullmatch("arg[0-9]", label):
        return label.upper()
    return "ARGM-NEG" if phrase.tag == "neg" else None


def _parts(token: str | None) -> list[str]:
    return (token or "").replace("_", " ").split() or (token or "").split()
