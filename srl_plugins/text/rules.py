"""What splitting needs to know of a language. `english.py` is the one example so far."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Rules:
    """A language's word lists, all in lower case. `languages.py` lists the languages."""

    language: str
    # The name of the classifiers' file in `weights/`. A language may borrow another's.
    weights: str
    # Abbreviations that lead on to something, and so end no sentence.
    leading: frozenset[str]
    # Of those, the ones that are also words or units, unless they have a capital.
    also_words: frozenset[str]
    # Words that an abbreviation is spelt like, in the one case in which they are not it.
    never_abbreviations: frozenset[str]
    # Abbreviations before a number. Elsewhere they are words, or may end a sentence.
    numbered: frozenset[str]
    # Of those, the ones that a letter may follow, and the pattern of such a letter.
    labels: frozenset[str]
    letter_label: re.Pattern[str]
    # Abbreviations that end a sentence only if one of `first_words` follows.
    trailing: frozenset[str]
    # Of those, the ones after which a word that always has a capital shows nothing.
    citing: frozenset[str]
    # Abbreviations that end a list, and a sentence only if a capital follows.
    list_endings: frozenset[str]
    # After one of these, a capital letter names a kind, and is nobody's initial.
    lettered: frozenset[str]
    # Words that often begin a sentence.
    first_words: frozenset[str]
    # Words that have a capital wherever they stand, spelt with it.
    always_capitalised: frozenset[str]
    speech_verbs: frozenset[str]
    # Treebanks that split at hyphens still keep these with the word that follows.
    prefixes: frozenset[str]
    # Words that follow a suspended hyphen, as in "two- or three-year".
    coordinators: frozenset[str]
    # Words that stand before a page's number.
    page_words: frozenset[str]


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
