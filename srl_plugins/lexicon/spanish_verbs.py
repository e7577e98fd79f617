"""The infinitive of a Spanish verb's form.

simplemma has one lemma for each form, which for `cuenta` or `compra` is the noun. It lacks most
forms with clitics, and new verbs.
"""

import re
from collections.abc import Iterator

from simplemma import is_known

from srl_plugins.lexicon.word_forms import lemmatize

_UNACCENTED = str.maketrans("áéíóú", "aeiou")
_CLITIC = re.compile(r"(?<=\w\w)(?:[mts]e|n?os|l[aeo]s?)$")
_MOST_CLITICS = 3
_INFINITIVE = re.compile(r"(\w*(?:[aei]r|ír))(?:se)?")
_FUTURE = "é ás á emos éis án ía ías íamos íais ían"
_SECOND_AND_THIRD = """o es e en í iste ió yó isteis ieron yeron ía ías íamos íais ían iera ieras
    iéramos ieran iese iesen iendo yendo ido ida idos idas"""
# Each conjugation's regular endings. The present subjunctive comes last, since it is the rarest.
_CONJUGATIONS = [
    (
        "ar",
        """o as a amos áis an é aste ó asteis aron aba abas ábamos abais aban ara aras áramos aran
        ase asen ando ado ada ados adas ad ás á""",
    ),
    ("er", f"{_SECOND_AND_THIRD} emos éis és ed"),
    ("ir", f"{_SECOND_AND_THIRD} imos ís id"),
    *((own, " ".join(own + end for end in ["", *_FUTURE.split()])) for own in ("ar", "er", "ir")),
    ("ar", "e es emos éis en"),
    ("er", "a as amos áis an"),
    ("ir", "a as amos áis an"),
]
_ENDINGS = sorted(
    ((ending, own) for own, endings in _CONJUGATIONS for ending in endings.split()),
    key=lambda pair: -len(pair[0]),
)
# A stem as a form has it, and as the infinitive does: cuent-a, pid-e, busqu-é, conozc-o.
_STEM_CHANGES = [
    (r"ue(?=[^aeiou]+$)", "o"),
    (r"ue(?=g$)", "u"),
    (r"i?e(?=[^aeiou]+$)|i(?=[^aeiou]+u?$)", "e"),
    (r"qu$|zc$", "c"),
    (r"gu$|j$", "g"),
    (r"c$", "z"),
]
# Irregular participles and commands, which also end those of compounds: des-hecho, com-pon.
_IRREGULAR = {
    "abiert[oa]s?": "abrir",
    "cubiert[oa]s?": "cubrir",
    "dich[oa]s?|^di": "decir",
    "(?<=.)fech[oa]s?": "facer",
    "hech[oa]s?|haz": "hacer",
    "muert[oa]s?": "morir",
    "(?<!^a)puest[oa]s?|p[oó]n": "poner",
    "rot[oa]s?": "romper",
    "scrit[oa]s?": "scribir",
    "(?<!^s)uelt[oa]s?": "olver",
    "vist[oa]s?": "ver",
    "(?<=[ae])íd[oa]s?": "er",
    "(?<=[eo])íd[oa]s?": "ír",
}


def infinitives(word: str) -> list[str]:
    """The known verbs that the word may be a form of, the likeliest first."""
    word, *shorter = _without_clitics(word.lower())
    for form in word, *reversed(shorter):
        listed = _INFINITIVE.fullmatch(lemmatize(form, "es")) if is_known(form, "es") else None
        irregular = (re.subn(f"(?:{end})$", verb, form) for end, verb in _IRREGULAR.items())
        verbs = [*(verb for verb, count in irregular if count), *([listed[1]] if listed else [])]
        for found in verbs, _by_endings(form):
            if known := list(filter(_is_verb, dict.fromkeys(found))):
                return known
    return []


def infinitive(word: str) -> str:
    """The likeliest. An unknown verb is taken to be regular, and to end in -ar as new ones do."""
    if known := infinitives(word):
        return known[0]
    word, *shorter = _without_clitics(word.lower())
    form = next((own for own in shorter if own.endswith(("ar", "ando"))), word)
    guesses = list(_by_endings(form, stem_changes=False))
    alike = [guess for guess in guesses if guess[:-2] == guesses[0][:-2]]
    return min(alike, default=form)


def _without_clitics(word: str) -> Iterator[str]:
    """`dándoselo`, then `dandose` and `dando`. The accent that the clitics called for goes too."""
    yield word
    for _ in range(_MOST_CLITICS):
        if (word := _CLITIC.sub("", before := word)) == before:
            return
        yield word if word.endswith(("eír", "oír")) else word.translate(_UNACCENTED)


def _by_endings(form: str, stem_changes: bool = True) -> Iterator[str]:
    for ending, conjugation in _ENDINGS:
        if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 1:
            yield (stem := stem.translate(_UNACCENTED)) + conjugation
            if stem_changes:
                yield from (re.sub(*change, stem) + conjugation for change in _STEM_CHANGES)


def _is_verb(lemma: str) -> bool:
    """True of `pagar`, which has `pagamos`, and false of the noun `lugar`."""
    return is_known(lemma, "es") and any(
        is_known(form, "es") for form in (f"{lemma[:-1]}mos", f"{lemma}emos")
    )
