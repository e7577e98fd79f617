"""Lemmas, from simplemma's word lists and suffix rules."""

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES


def lemmatize(word: str, language: str) -> str:
    """The lower-cased lemma. In a language without a word list, such as Chinese, the word."""
    word = word.lower()
    if not word.strip() or language not in SUPPORTED_LANGUAGES:
        return word
    return simplemma.lemmatize(word, lang=language).lower()
