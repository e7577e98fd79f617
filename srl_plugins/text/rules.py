"""What splitting needs to know of a language. `english.py` and `spanish.py` are examples."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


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
    # Dashes that open speech or an aside, and close it, with a space on the outer side alone.
    dashes: str = ""
    # Marks that open a question or an exclamation, which may be only a part of its sentence.
    opening_marks: str = ""
    # Each match is one word, where spaCy's tokenizer would join it to another or split it.
    single_words: re.Pattern[str] | None = None
    # How a corpus with straight quotes spells the language's typographic marks.
    plain_marks: Mapping[str, str] = field(default_factory=dict)
