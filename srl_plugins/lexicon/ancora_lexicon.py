"""A Spanish verb's possible rolesets, which AnCora names by lemma and class: `vender.a3`."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from srl_plugins.lexicon.frame_lexicon import Candidate
from srl_plugins.lexicon.spanish_verbs import infinitive, infinitives

_ROLESET = re.compile(r"(.+)\.[a-d]\d")
# Most verbs are of this class, which has a doer and a thing acted on.
_USUAL_CLASS = "a2"
_REMEMBERED_WORDS = 50_000


def lemma_in_roleset(word: str, roleset: str | None) -> str | None:
    """The lemma of the word alone, which is `llevar` in `llevar_a_cabo.a2`.

    It is None if the roleset is not named in AnCora's way.
    """
    if not (match := _ROLESET.fullmatch(roleset or "")):
        return None
    return match[1] if "_" in word else match[1].split("_")[0]


class AncoraLexicon:
    """Built from the training corpus's `lexicon_entry` strings, most frequent first.

    A roleset of several words fits only where the others follow the verb.
    """

    def __init__(self, entries: Sequence[str]) -> None:
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_lemma: dict[str, list[str]] = defaultdict(list)
        for word, roleset in (entry.rsplit("\t", 1) for entry in entries):
            self._by_word[word].append(roleset)
            self._by_lemma[_verb_of(word, roleset)].append(roleset)
        self._rolesets: dict[str, list[str]] = {}

    def candidates(self, words: Sequence[str], position: int) -> list[Candidate]:
        """The rolesets seen with the word, then with its lemmas; or else a guess."""
        word, found = words[position].lower(), []
        for roleset in self._of_word(word):
            others = [] if "_" in word else roleset.rpartition(".")[0].split("_")[1:]
            end = position + 1 + len(others)
            if [own.lower() for own in words[position + 1 : end]] == others:
                found.append(Candidate(roleset, companions=tuple(range(position + 1, end))))
        return found or [_guess(word)]

    def likely_candidates(
        self, words: Sequence[str], position: int, verbs: Collection[int]
    ) -> list[Candidate]:
        """Those of the most words, which AnCora nearly always takes. None holds another verb."""
        found = self.candidates(words, position)
        free = [own for own in found if not any(place in verbs for place in own.companions)]
        most = max((len(own.companions) for own in free), default=0)
        return [own for own in free if len(own.companions) == most] or [_guess(words[position])]

    def _of_word(self, word: str) -> list[str]:
        if (rolesets := self._rolesets.get(word)) is None:
            if len(self._rolesets) > _REMEMBERED_WORDS:
                self._rolesets.clear()
            seen = self._by_word.get(word, [])
            lemmas = [*(_verb_of(word, roleset) for roleset in seen), *infinitives(word)]
            of_lemmas = (roleset for lemma in lemmas for roleset in self._by_lemma.get(lemma, ()))
            rolesets = self._rolesets[word] = list(dict.fromkeys([*seen, *of_lemmas]))
        return rolesets


def _guess(word: str) -> Candidate:
    return Candidate(f"{'_'.join(infinitive(word).split())}.{_USUAL_CLASS}")


def _verb_of(word: str, roleset: str) -> str:
    """AnCora lists a few verbs with their pronoun, such as `atreverse`."""
    return (lemma_in_roleset(word, roleset) or roleset).removesuffix("se")
