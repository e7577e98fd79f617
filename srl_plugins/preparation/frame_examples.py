"""The frame files' examples as training sentences, each with one labelled predicate."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.editing import edited
from srl_plugins.corpus.sentence import verb_pieces
from srl_plugins.lexicon.frame_lexicon import FrameLexicon, fitting
from srl_plugins.preparation.example_offsets import has_no_offsets, with_offsets
from srl_plugins.text.conventions import PENN_BRACKETS, STRAIGHT_QUOTES

_SPELLINGS = {penn: plain for plain, penn in PENN_BRACKETS.items()} | {
    "``": '"',
    "''": '"',
    "`": "'",
    "/.": ".",
    "/?": "?",
}
_TRACE = re.compile(r"\[?\*[\w?]*\*?(-\d+)?\]?")
_ROLE = re.compile(r"([CR]-)?ARG([0-5A]|M-(?!TOP|DSP)[A-Z]{3})")
_RENAMED_ROLES = {"ARGM-PNC": "ARGM-PRP"}


def example_sentences(
    roleset: str, examples: Iterable[Element], lexicon: FrameLexicon
) -> Iterator[Sentence]:
    """Spelt as the open corpus is. One whose arguments disagree with its text is left out."""
    for example in examples:
        try:
            placed = with_offsets(example) if has_no_offsets(example) else example
            words = (placed.findtext("text") or "").split()
            frame = _frame(roleset, placed, words, lexicon)
        except (ValueError, LookupError):
            continue
        spelt = tuple(_SPELLINGS.get(word, word).translate(STRAIGHT_QUOTES) for word in words)
        kept = [position for position, word in enumerate(words) if not _TRACE.fullmatch(word)]
        sentence = edited(Sentence(spelt, (frame,), labelled=True, partial=True), kept)
        if sentence.frames:
            yield sentence


def _frame(roleset: str, example: Element, words: list[str], lexicon: FrameLexicon) -> Frame:
    (relation,) = example.iter("rel")
    positions = sorted({int(number) for number in relation.attrib["relloc"].split()})
    _check_text(relation, [words[position] for position in positions])
    predicate, *others = _predicate_words(roleset, words, positions, lexicon)
    pieces = Frame(predicate, verb_pieces=verb_pieces(predicate, others)).pieces
    for element in example.iter("arg"):
        start, end = int(element.attrib["start"]), int(element.attrib["end"]) + 1
        _check_text(element, words[start:end])
        role = element.attrib["type"]
        if not _ROLE.fullmatch(role) or not 0 <= start < end <= len(words):
            raise ValueError(role)
        pieces.append(Argument(start, end, _RENAMED_ROLES.get(role, role)))
    if any(first.end > second.start for first, second in pairwise(sorted(pieces))):
        raise ValueError("overlapping arguments")
    return replace(Frame.of_pieces(predicate, pieces, roleset), is_example=True)


def _predicate_words(
    roleset: str, words: Sequence[str], positions: Sequence[int], lexicon: FrameLexicon
) -> list[int]:
    """The word that evokes the roleset, then its particles. A `<rel>` may hold auxiliaries too."""
    for position in sorted(positions, key=lambda at: words[at - 1 : at] != ["-"]):
        plain = fitting(lexicon.entries(words[position]), words, position)
        for candidate in (*lexicon.compounds(words, position), *plain):
            if candidate.roleset == roleset:
                return [position, *(at for at in candidate.companions if at in positions)]
    (position,) = positions
    return [position]


def _check_text(element: Element, words: Sequence[str]) -> None:
    if "".join((element.text or "").split()) != "".join(words):
        raise ValueError("the offsets and the text disagree")
