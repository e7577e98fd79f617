"""The case and script of words, and emoji."""

import re

SHAPES = ("other", "lower", "Capitalised", "UPPER", "miXed")

_PICTURE = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff]"
_STYLE = "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
# A flag, a keycap, or pictures with the marks that colour and join them.
EMOJI = re.compile(
    "[\U0001f1e6-\U0001f1ff]{2}|[0-9#*]\ufe0f?\u20e3"
    f"|(?:{_PICTURE}|[\xa9-\u3299](?=\ufe0f)){_STYLE}*(?:\u200d{_PICTURE}{_STYLE}*)*"
)
# Thai, Chinese and Japanese characters and punctuation, which have no spaces between words.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff\uff01-\uff65]")


def shape(word: str) -> int:
    """The index in `SHAPES`. A single capital, such as `I`, counts as capitalised."""
    if word.islower():
        return 1
    if word.istitle():
        return 2
    return 3 if word.isupper() else 4 if word.lower() != word else 0


def is_emoji(word: str) -> bool:
    return not word.isascii() and not EMOJI.sub("", word)
