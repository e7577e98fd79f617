"""Noticing text that is plainly in another language than a model's."""

import re

_SAMPLE = 400
_LEAST_WORDS = 3
_LEAST_LETTERS = 4
_LATIN_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "ca", "cs", "fi")
_LATIN = re.compile(r"[a-zà-ɏ]")
_NOT_LATIN = re.compile(r"[\u0370-\u1cff\u3040-\u9fff\uac00-\ud7af]")
_COMMON_WORDS = {
    "en": "the of and to is that it was for with he she you are this have not be at by from they",
    "de": "der die das und ist nicht ein eine einen einem dem den mit sich auf für ich zu von hat",
    "fr": "le la les des est une et du que qui dans pour pas sur avec au je il elle un de",
    "es": "el la los las es una y del que en por para con se su al un de lo",
    "it": "il lo gli della che è una di per con non sono un la ha del nel",
    "pt": "os um uma não que é do da em para com dos de ao foi o",
    "nl": "het een van niet dat zijn op voor met ik de heeft naar aan en",
}
_WORD_SETS = {language: set(words.split()) for language, words in _COMMON_WORDS.items()}


def is_foreign(text: str, language: str) -> bool:
    """By its script, or by a few common words of one other language and hardly any of this one."""
    sample = text[:_SAMPLE].lower()
    latin, other = (
        (0, 0) if sample.isascii() else (len(p.findall(sample)) for p in (_LATIN, _NOT_LATIN))
    )
    if language in _LATIN_LANGUAGES and other >= max(_LEAST_LETTERS, 2 * latin):
        return True
    if language not in _WORD_SETS and (language != "zh" or other):
        return False
    words = set(re.findall(r"\w+", sample))
    own = len(words & _WORD_SETS.get(language, set()))
    return any(len(words & common) >= _LEAST_WORDS + 2 * own for common in _WORD_SETS.values())
