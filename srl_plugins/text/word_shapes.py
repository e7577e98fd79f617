"""What an encoder that reads lower case alone, and has never seen an emoji, cannot tell."""

import re

SHAPES = ("other", "lower", "Capitalised", "UPPER", "miXed")

# Pictographs, dingbats and flags, with the marks that colour and join them.
_EMOJI = re.compile(
    "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\ufe0f\u200d\u20e3]+"
)


def shape(word: str) -> int:
    """The index in `SHAPES`. A single capital, such as `I`, counts as capitalised."""
    if word.islower():
        return 1
    if word.istitle():
        return 2
    return 3 if word.isupper() else 4 if word.lower() != word else 0


def is_emoji(word: str) -> bool:
    return not word.isascii() and _EMOJI.fullmatch(word) is not None
