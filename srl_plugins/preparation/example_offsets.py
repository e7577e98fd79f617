"""Finding an example's arguments by their text, since releases before 3.4 give no offsets."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise, product
from math import prod
from xml.etree.ElementTree import Element, SubElement

# `*trace*`, `*T*-1`, `[*-2]` or the `0` of an unspoken "that". An antecedent is `[the box]-1`.
_TRACE = re.compile(r"(?<!\S)\[?\*[\w?]*\*?(?:-\d+)?\]?(?![\w*])|(?<!\S)\[?0\]?(?=\s+[\[*A-Za-z])")
_ANTECEDENT = re.compile(r"\[([^\[\]]*)\]-\d+")
_MAX_PLACEMENTS = 1_000


def has_no_offsets(example: Element) -> bool:
    return example.find("rel") is not None and example.find(".//rel[@relloc]") is None


def with_offsets(example: Element) -> Element:
    """The example as release 3.4 would write it.

    Raises ValueError unless the arguments fit the text in one way, or in just one that keeps the
    order in which they are listed. An argument that is only a trace fits nowhere.
    """
    words = _words(example.findtext("text"))
    parts = [part for part in example if part.tag in ("rel", "arg")]
    # A phrasal verb's words may stand apart, so each is placed by itself.
    wanted = [
        (part, text)
        for part in parts
        for text in (_words(part.text) if part.tag == "rel" else ["".join(_words(part.text))])
    ]
    spans = _only_placement([_places(text, words) for _, text in wanted])

    result = Element("example")
    SubElement(result, "text").text = " ".join(words)
    positions: list[int] = []
    for (part, _), (start, end) in zip(wanted, spans, strict=True):
        if part.tag == "rel":
            positions += range(start, end)
        else:
            number, function = part.get("n", "").upper(), part.get("f", "").upper()
            role = f"ARGM-{function}" if number == "M" else f"ARG{number}"
            argument = SubElement(result, "arg", type=role, start=str(start), end=str(end - 1))
            argument.text = " ".join(words[start:end])
    relation = SubElement(result, "rel", relloc=" ".join(map(str, positions)))
    relation.text = " ".join(words[position] for position in sorted(positions))
    return result


def _words(text: str | None) -> list[str]:
    """Split as in the Penn Treebank, whether or not the text already is, and without traces."""
    from nltk.tokenize import NLTKWordTokenizer

    plain = _ANTECEDENT.sub(r"\1", _TRACE.sub(" ", text or ""))
    words = NLTKWordTokenizer().tokenize(" ".join(plain.split()))
    return ['"' if word in ("``", "''") else word for word in words if word not in ("[", "]")]


def _places(text: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """The spans of whole words that spell `text`, which has no spaces."""
    edges = {offset: word for word, offset in enumerate(accumulate(map(len, words), initial=0))}
    joined = "".join(words)
    return [
        (word, edges[offset + len(text)])
        for offset, word in edges.items()
        if text and joined.startswith(text, offset) and offset + len(text) in edges
    ]


def _only_placement(places: Sequence[Sequence[tuple[int, int]]]) -> Sequence[tuple[int, int]]:
    if prod(map(len, places)) > _MAX_PLACEMENTS:
        raise ValueError("the arguments fit in too many places")
    fits = [spans for spans in product(*places) if _in_order(sorted(spans))]
    (placement,) = fits if len(fits) == 1 else filter(_in_order, fits)
    return placement


def _in_order(spans: Sequence[tuple[int, int]]) -> bool:
    return all(end <= start for (_, end), (start, _) in pairwise(spans))
