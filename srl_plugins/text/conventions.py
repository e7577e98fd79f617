"""How a corpus writes hyphens, brackets and quotes, so that raw text can be made to match it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from srl_plugins.text.languages import rules_for

PENN_BRACKETS = {
    "(": "-LRB-",
    ")": "-RRB-",
    "[": "-LSB-",
    "]": "-RSB-",
    "{": "-LCB-",
    "}": "-RCB-",
}
STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
ODD_APOSTROPHE = re.compile(r"(?i)[´`ʼ′](?<=[a-z].)(?=(?:t|s|re|ve|ll|d|m)\b)")

# Each mark's spelling where it opens a quotation, and where it closes one.
_PENN_QUOTES = {
    '"': ("``", "''"),
    "“": ("``", "``"),
    "”": ("''", "''"),
    "'": ("`", "'"),
    "‘": ("`", "`"),
}
_HYPHENATED = re.compile(r"[^\W\d_]+(-[^\W\d_]+)+")
_EVIDENCE = {
    **dict.fromkeys(PENN_BRACKETS, "brackets=literal"),
    **dict.fromkeys(PENN_BRACKETS.values(), "brackets=penn"),
    '"': "quotes=literal",
    "“": "quotes=curly",
    "”": "quotes=curly",
    "``": "quotes=penn",
    "''": "quotes=penn",
    "-": "hyphens=split",
}


def convention_evidence(words: Sequence[str]) -> Iterator[str]:
    """One `topic=choice` vote for each word that shows a convention."""
    for word in words:
        if word in _EVIDENCE:
            yield _EVIDENCE[word]
        elif "-" in word and _HYPHENATED.fullmatch(word):
            yield "hyphens=joined"


@dataclass(frozen=True)
class Conventions:
    """How one corpus writes hyphens, brackets, quotes and roles."""

    split_hyphens: bool = True
    penn_brackets: bool = False
    quotes: str = "literal"
    short_roles: bool = False
    language: str = "en"

    @classmethod
    def from_votes(cls, most_frequent_first: Sequence[str], language: str = "en") -> "Conventions":
        chosen = dict(vote.split("=") for vote in reversed(most_frequent_first))
        return cls(
            split_hyphens=chosen.get("hyphens") != "joined",
            penn_brackets=chosen.get("brackets") == "penn",
            quotes=chosen.get("quotes", "literal"),
            short_roles=chosen.get("roles") == "short",
            language=language,
        )

    def spell(self, text: str, start: int, end: int) -> str:
        """The word at `text[start:end]`, as the corpus would write it."""
        word = text[start:end]
        if word.isalnum() and word.isascii():
            return word
        if word in ("``", "''") and self.quotes != "penn":
            return '"' if self.quotes == "literal" else "“”"[word == "''"]
        if self.quotes == "literal" and (plain := rules_for(self.language).plain_marks.get(word)):
            return plain
        if len(word) <= len("n't"):
            word = ODD_APOSTROPHE.sub("'", f"x{word}")[1:]
        word = unicodedata.normalize("NFC", word)
        if self.penn_brackets and word in PENN_BRACKETS:
            return PENN_BRACKETS[word]
        if self.quotes == "penn" and word in _PENN_QUOTES:
            opens = start == 0 or text[start - 1].isspace() or text[start - 1] in "([{"
            return _PENN_QUOTES[word][not opens]
        return word if self.quotes == "curly" else word.translate(STRAIGHT_QUOTES)
