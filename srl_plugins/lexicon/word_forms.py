"""A word's lemma, a lemma's forms, and the spellings that a lexicon may list."""

import re
from collections.abc import Iterator

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

WORD_CLASSES = ("verb", "noun", "adjective")
_UNIVERSAL_TAGS = {"verb": "VERB", "noun": "NOUN", "adjective": "ADJ"}
# British endings, a dropped g, and a doubled consonant.
_ENGLISH_VARIANTS = (
    (r"([iy])s(e|es|ed|ing|ers?|ations?)$", r"\1z\2"),
    (r"our(s|ed|ing|able)?$", r"or\1"),
    (r"in['’]?$", "ing"),
    (r"(?:([^aeiou])\1|(c)k)(ed|ing)$", r"\1\2\3"),
)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def lemmatize(word: str, language: str) -> str:
    """The lower-cased lemma. In a language without a word list, such as Chinese, the word."""
    word = word.lower()
    if not word.strip() or language not in SUPPORTED_LANGUAGES:
        return word
    return simplemma.lemmatize(word, lang=language).lower()


def inflections(lemma: str, word_class: str, language: str) -> set[str]:
    """In English, LemmInflect's forms. Elsewhere the lemma alone, which words are reduced to."""
    if language != "en" or not lemma.isalpha():
        return {lemma}
    import lemminflect

    tag = _UNIVERSAL_TAGS[word_class]
    forms = lemminflect.getAllInflections(lemma, tag)
    if not forms and word_class != "adjective":
        forms = lemminflect.getAllInflectionsOOV(lemma, tag)
    return {lemma}.union(*forms.values())


def spellings(word: str, language: str) -> Iterator[str]:
    """The word in lower case, then its other spellings, and last its lemma."""
    yield (word := word.lower())
    if language == "en":
        yield from (re.sub(pattern, standard, word) for pattern, standard in _ENGLISH_VARIANTS)
    yield lemmatize(word, language)
