"""Which rolesets a word can have, as far as the training corpus shows."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from srl_plugins.lexicon.rolesets import split_roleset
from srl_plugins.lexicon.word_forms import lemmatize


def lexicon_entry(word: str, roleset: str) -> str:
    return f"{word.lower()}\t{roleset}"


class RolesetLexicon:
    """Built from `lexicon_entry` strings, most frequent first."""

    def __init__(self, entries: Sequence[str], language: str) -> None:
        self._language = language
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_lemma: dict[str, list[str]] = defaultdict(list)
        pairs = [entry.rsplit("\t", 1) for entry in entries]
        for word, roleset in pairs:
            self._by_word[word].append(roleset)
            for lemma in {lemmatize(word, language), split_roleset(roleset)[0]}:
                self._by_lemma[lemma].append(roleset)
        self.rolesets = list(dict.fromkeys(roleset for _, roleset in pairs))
        # Corpora spell a first sense as 01, 1, a1 or not at all, but most lemmas have it.
        senses = Counter(split_roleset(roleset)[1] for roleset in self.rolesets)
        self._first_sense = max(senses, key=senses.__getitem__, default=None)

    def lemma(self, word: str) -> str:
        return lemmatize(word, self._language)

    def of_word(self, word: str) -> list[str]:
        return self._by_word.get(word.lower(), [])

    def candidates(self, word: str) -> list[str]:
        """The rolesets seen with this word, then those seen with its lemma; likelier ones first."""
        seen = self.of_word(word)
        return list(dict.fromkeys(seen + self._by_lemma.get(self.lemma(word), [])))

    def guess(self, word: str) -> str:
        """For a word without candidates: its lemma and the first sense."""
        lemma = "_".join(self.lemma(word).split())
        return f"{lemma}.{self._first_sense}" if self._first_sense else lemma
