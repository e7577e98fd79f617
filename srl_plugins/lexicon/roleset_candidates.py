"""A word's possible rolesets, from the frame files and the training corpus together."""

from collections.abc import Sequence

from srl_plugins.lexicon.corpus_lexicon import RolesetLexicon
from srl_plugins.lexicon.frame_lexicon import (
    Candidate,
    Entry,
    FrameLexicon,
    fitting,
    particles_in_name,
)

_REMEMBERED_WORDS = 50_000


class RolesetCandidates:
    """Those that the corpus shows for the word come first, the most frequent in front.

    The corpus adds what the files lack, such as `make.LV`. A word that neither knows gets the first
    sense of its lemma.
    """

    def __init__(self, framed: FrameLexicon, seen: RolesetLexicon) -> None:
        self._framed, self._seen = framed, seen
        self._entries: dict[str, list[Entry]] = {}

    def __call__(self, words: Sequence[str], position: int) -> list[Candidate]:
        word = words[position].lower()
        if (entries := self._entries.get(word)) is None:
            if len(self._entries) > _REMEMBERED_WORDS:
                self._entries.clear()
            entries = self._entries[word] = self._word_entries(word)
        found: dict[str, Candidate] = {}
        for own in (*fitting(entries, words, position), *self._framed.compounds(words, position)):
            if (first := found.setdefault(own.roleset, own)) is not own:
                found[own.roleset] = first._replace(classes=first.classes | own.classes)
        return list(found.values()) or [Candidate(self._seen.guess(word))]

    def _word_entries(self, word: str) -> list[Entry]:
        entries, seen = self._framed.entries(word), self._seen.candidates(word)
        listed = {entry.roleset for entry in entries}
        lemmas = {word, self._seen.lemma(word), *(own for own, _ in self._framed.lemmas(word))}
        for name in seen:
            unlisted = name not in self._framed or name in self._seen.of_word(word)
            if name not in listed and (unlisted or not listed):
                particles = max(particles_in_name(name, lemma) for lemma in lemmas)
                entries.append(Entry(name, particles=particles))
        ranks = {name: rank for rank, name in enumerate(seen)}
        return sorted(
            entries,
            key=lambda e: (
                ranks.get(e.roleset, len(ranks)),
                e.roleset.rpartition(".")[2],
                e.particles,
            ),
        )
