"""The languages that have rules of their own, and noticing text in another one than a model's."""

import re

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from srl_plugins.lexicon.word_forms import word_set
from srl_plugins.text.english import ENGLISH
from srl_plugins.text.rules import Rules
from srl_plugins.text.spanish import SPANISH

_RULES = {rules.language: rules for rules in [ENGLISH, SPANISH]}

_SAMPLE = 400
_LEAST_WORDS = 3
_LEAST_LETTERS = 4
_LEAST_KNOWN_SHARE = 0.75
_LATIN_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "ca", "cs", "fi")
_LATIN = re.compile(r"[a-zà-ɏ]")
_NOT_LATIN = re.compile(r"[\u0370-\u1cff\u3040-\u9fff\uac00-\ud7af]")
# Letters alone: no part of an address, a tag or a file's name.
_WORD = re.compile(r"(?<![\w@#/.])[^\W\d_]++(?![\w@/]|[.:][\w/])")
# Its query can spell words, such as the "en" of "?hl=en".
_WEB_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S*")
_COMMON_WORDS = {
    "en": """the of and to is that it was for with he she you are this have not be at by from they
        we i my your his her their what will would has had were been or but on in an a as so""",
    "de": """der die das und ist nicht ein eine einen einem einer dem den des mit sich auf für ich
        zu von hat haben wir sie er es im in an am auch war wird wurde wurden sind aus bei nach zum
        zur kein keine mein meine sein seine ihr ihre uns wie wo was wer dass aber sehr so""",
    "fr": """le la les des est une et du que qui dans pour pas sur avec au aux je il elle un de en
        nous vous ils ce cette ne sont ont son ses a on""",
    "es": """el la los las es una y del que en por para con se su sus al un de lo no a muy pero
        está son fue mi yo""",
    "it": "il lo gli le della che è e una di per con non sono un la ha del nel in a i al si mi",
    "pt": "os as um uma não que é e do da em para com dos de ao foi o a no na se eu",
    "nl": "het een van niet dat zijn op voor met ik de heeft naar aan en is in we was er te",
}
_WORD_SETS = {language: word_set(words) for language, words in _COMMON_WORDS.items()}


def rules_for(language: str) -> Rules:
    """A language without rules of its own is split by the English ones."""
    return _RULES.get(language, ENGLISH)


def is_known_word(word: str, language: str) -> bool:
    """Whether simplemma's word list for the language has it."""
    return language in SUPPORTED_LANGUAGES and simplemma.is_known(word, language)


def is_foreign(text: str, language: str) -> bool:
    """Whether a sentence, or the start of a longer text, is plainly in another language."""
    sample = _sample(text)
    if not sample.isascii():
        latin, other = (len(script.findall(sample.lower())) for script in (_LATIN, _NOT_LATIN))
        if language in _LATIN_LANGUAGES and other >= max(_LEAST_LETTERS, 2 * latin):
            return True
        if language == "zh" and other:
            return False
    if language not in _WORD_SETS and language != "zh":
        return False
    words = _WORD.findall(sample)
    distinct, common = {word.lower() for word in words}, _WORD_SETS.get(language, frozenset())
    native = distinct & common
    # What two languages share, such as "in" and "was", speaks for neither.
    rival = max((distinct & listed for listed in _WORD_SETS.values() if listed != common), key=len)
    for_rival, for_native = len(rival - native), len(native - rival)
    if for_rival >= _LEAST_WORDS + 2 * for_native:
        return True
    if for_native or not for_rival or len(words) < _LEAST_WORDS or language == "zh":
        return False
    # A short sentence has few common words, so the rest must be unknown. Names show nothing.
    rest = [word for word in words if word.lower() not in native | rival]
    unknown = [word for word in rest if not is_known_word(word, language)]
    return 2 * len(unknown) >= len(rest) and any(word.islower() for word in unknown)


def is_written_in(text: str, language: str) -> bool:
    """Whether few of its words are unknown in the language, and no other's are far commoner."""
    words = _WORD.findall(_sample(text))
    distinct = {word.lower() for word in words}
    common = {own: len(distinct & listed) for own, listed in _WORD_SETS.items()}
    if 2 * common.get(language, 0) <= max(common.values()):
        return False
    known = [is_known_word(word, language) for word in list(filter(str.islower, words)) or distinct]
    return sum(known) >= _LEAST_KNOWN_SHARE * len(known)


def _sample(text: str) -> str:
    return _WEB_ADDRESS.sub("", text[:_SAMPLE])
