"""Laying out clean text as editors, typesetters, web pages and transcribers do."""

import html
import re
import textwrap
from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_SPACES = [" "] * 6 + ["  ", "\t", "\xa0", "\u2009", "\u202f", "\u2003", " \u200b"]
_LETTERS = re.compile(r"[A-Za-z]{5,}")
# Rough widths in a proportional font, where the average letter has 1.
_WIDTHS = dict.fromkeys(" iljtfr.,;:'’()-I", 0.62) | dict.fromkeys("mwMW—", 1.7)


@cache
def _hyphenator(patterns: str = "en_US") -> Any:
    import pyphen

    return pyphen.Pyphen(lang=patterns)


@cache
def syllable_ends(word: str, patterns: str = "en_US") -> list[int]:
    """Where TeX's patterns would split the word."""
    return list(map(int, _hyphenator(patterns).positions(word)))


def anywhere(word: str) -> list[int]:
    return list(range(2, len(word) - 1))


def proportional(text: str) -> float:
    return sum(_WIDTHS.get(letter, 1.45 if letter.isupper() else 1.12) for letter in text)


def wrap(
    text: str,
    width: float,
    cuts: Callable[[str], list[int]] | None = None,
    measure: Callable[[str], float] = len,
) -> list[str]:
    """Fills each line. With `cuts`, a word is split at its hyphens or at the places given."""
    lines, line, room = [], "", width
    for word in text.split():
        if line and measure(word) > room:
            places = [hyphen.end() for hyphen in re.finditer(r"(?<=\w)-(?=\w)", word)]
            if cuts and not places and (letters := _LETTERS.search(word)):
                places = [letters.start() + place for place in cuts(letters[0])]
            fitting = [place for place in places if cuts and measure(word[:place]) < room]
            if fitting:
                line += word[: fitting[-1]].removesuffix("-") + "-"
                word = word[fitting[-1] :]
            lines.append(line.rstrip())
            line, room = "", width
        line, room = f"{line}{word} ", room - measure(f"{word} ")
    return [*lines, line.rstrip()]


def justified(line: str, width: int) -> str:
    return line.replace(" ", "  ", max(0, width - len(line)))


def with_words_split(text: str) -> str:
    """Splits each long word that ends a line in its middle, and leaves the lines uneven."""

    def split(word: re.Match[str]) -> str:
        middle = len(word[1]) // 2
        return f"{word[1][:middle]}-\n{word[1][middle:]} "

    return re.sub(r"(?<= )([a-z]{6,})\n", split, text)


def with_ligatures(text: str) -> str:
    return re.sub("|".join(_LIGATURES), lambda letters: _LIGATURES[letters[0]], text)


def with_soft_hyphens(text: str) -> str:
    return _LETTERS.sub(lambda word: _hyphenator().inserted(word[0], "\xad"), text)


def with_odd_spaces(text: str, random: Random) -> str:
    return re.sub(" ", lambda _: random.choice(_SPACES), text)


def with_entities(text: str) -> str:
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()


def as_transcript(text: str) -> str:
    """In lower case, and without any punctuation but that inside words."""
    return " ".join(re.findall(r"\w+(?:[-'’]\w+)*", text.lower()))


LAYOUTS: dict[str, Callable[[str, Random], str]] = {
    "wrapped at 40": lambda text, _: textwrap.fill(text, 40),
    "wrapped at 72": lambda text, _: textwrap.fill(text, 72),
    "wrapped at 20 to 120": lambda text, random: "\r\n".join(wrap(text, random.randint(20, 120))),
    "hyphenated at 60": lambda text, _: "\n".join(wrap(text, 60, syllable_ends)),
    "hyphenated at any letter": lambda text, _: "\n".join(wrap(text, 60, anywhere)),
    "hyphenated narrow column": lambda text, _: "\n".join(
        wrap(text, 38, syllable_ends, proportional)
    ),
    "split after wrapping": lambda text, _: with_words_split(textwrap.fill(text, 60)),
    "indented and justified": lambda text, _: "\n".join(
        f"    {justified(line, 66)}" for line in wrap(text, 66)
    ),
    "double-spaced": lambda text, _: "\r\n\r\n".join(wrap(text, 65)),
    "quoted in an e-mail": lambda text, _: textwrap.indent(textwrap.fill(text, 60), "> "),
    "ligatures": lambda text, _: with_ligatures(text),
    "soft hyphens": lambda text, _: with_soft_hyphens(text),
    "odd spaces": with_odd_spaces,
    "HTML entities": lambda text, _: with_entities(text),
}
