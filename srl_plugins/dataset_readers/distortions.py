"""Training sentences as people also write them: in one case, as headlines, or with emoji."""

from dataclasses import replace
from random import Random

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.editing import edited

_ARTICLES = ("a", "an", "the")
_FORMS_OF_BE = ("is", "are", "was", "were", "be", "been")
_LONGEST_HEADLINE = 20
_FACES = range(0x1F600, 0x1F650)


def distorted(sentence: Sentence, share: float) -> Sentence:
    """Changed with the chance `share`, by a draw that depends on its words alone."""
    random = Random(" ".join(sentence.words))
    if random.random() >= share:
        return sentence
    kinds = [_in_lower_case, _in_lower_case, _in_capitals, _with_emoji]
    if len(sentence.words) <= _LONGEST_HEADLINE:
        kinds += [_as_headline] * 3
    return random.choice(kinds)(sentence, random)


def _in_lower_case(sentence: Sentence, _: Random) -> Sentence:
    return replace(sentence, words=tuple(map(str.lower, sentence.words)))


def _in_capitals(sentence: Sentence, _: Random) -> Sentence:
    return replace(sentence, words=tuple(map(str.upper, sentence.words)))


def _with_emoji(sentence: Sentence, random: Random) -> Sentence:
    layout: list[int | str] = list(range(len(sentence.words)))
    for _ in range(random.randint(1, 2)):
        beside_predicates = [own + side for own in sentence.predicates for side in (0, 1)]
        place = random.choice([*beside_predicates, len(layout), random.randrange(len(layout))])
        layout.insert(place, chr(random.choice(_FACES)))
    return edited(sentence, layout)


def _as_headline(sentence: Sentence, random: Random) -> Sentence:
    """Without English articles, auxiliary `be` and the full stop, and often in title case."""
    last = len(sentence.words) - 1
    relations = sentence.tree.relations if sentence.tree else [""] * (last + 1)
    kept = [
        place
        for place, (word, relation) in enumerate(zip(sentence.words, relations, strict=True))
        if not (word.lower() in _ARTICLES and relation in ("det", ""))  # "a" is Spanish too
        and not (word in _FORMS_OF_BE and relation.startswith("aux"))
        and (place, word) != (last, ".")
    ]
    short = edited(sentence, kept) if kept else sentence
    in_title_case = random.random() < 0.5
    words = (
        word[:1].upper() + word[1:] if place == 0 or (in_title_case and len(word) > 3) else word
        for place, word in enumerate(short.words)
    )
    return replace(short, words=tuple(words))
