"""How a corpus writes hyphens, brackets and quotes, so that raw text can be made to match it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

PENN_BRACKETS = {
    "(": "-LRB-",
    ")": "-RRB-",
    "[": "-LSB-",
    "]": "-RSB-",
    "{": "-LCB-",
    "}": "-RCB-",
}
STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")

_HYPHENATED = re.compile(r"[^\W\d_]+(-[^\W\d_]+)+")
_EVIDENCE = {
    **dict.fromkeys(PENN_BRACKETS, "brackets=literal"),
    **dict.fromkeys(PENN_BRACKETS.values(), "brackets=penn"),
    '"': "quotes=literal",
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
    split_hyphens: bool = True
    penn_brackets: bool = False
    penn_quotes: bool = False
    short_roles: bool = False

    @classmethod
    def from_votes(cls, most_frequent_first: Sequence[str]) -> "Conventions":
        chosen = dict(vote.split("=") for vote in reversed(most_frequent_first))
        return cls(
            split_hyphens=chosen.get("hyphens") != "joined",
            penn_brackets=chosen.get("brackets") == "penn",
            penn_quotes=chosen.get("quotes") == "penn",
            short_roles=chosen.get("roles") == "short",
        )
