"""Which rolesets a word can have in its sentence, by a corpus's frame files."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from srl_plugins.lexicon.rolesets import Roleset, split_roleset
from srl_plugins.lexicon.word_forms import WORD_CLASSES, inflections, spellings

# `m` marks an idiom, which counts where it starts with a verb. A light verb's alias (`l`) is left
# out, since the corpus puts that roleset on the noun.
_CLASS_OF_ALIAS = {"v": "verb", "n": "noun", "j": "adjective", "m": "verb"}
_FARTHEST_PARTICLE = 12


class Entry(NamedTuple):
    """A roleset that a word can have, as one of some word classes, if `particles` follow it."""

    roleset: str
    classes: frozenset[str] = frozenset(WORD_CLASSES)
    particles: tuple[str, ...] = ()


class Candidate(NamedTuple):
    """An entry that fits its sentence. `companions` are the positions of its other words."""

    roleset: str
    classes: frozenset[str] = frozenset(WORD_CLASSES)
    companions: tuple[int, ...] = ()


def spelling_key(word: str) -> str:
    """`Re-elect` and `reelect` have the same key."""
    return word.lower().replace("-", "") or word


class FrameLexicon:
    """Rolesets by name, and by the inflected forms of their aliases.

    Args:
        rolesets: as `Roleset.to_json` gives them. One is parsed only when it is asked for.
        forms: for each form's `spelling_key`, its (lemma, word class) pairs.
    """

    def __init__(
        self, rolesets: Sequence[list[Any]], forms: Mapping[str, list[list[str]]], language: str
    ) -> None:
        self._rolesets = {values[0]: values for values in rolesets}
        self._forms, self._language = forms, language
        self._by_lemma: dict[tuple[str, str], list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        for name, _, aliases, *_ in rolesets:
            for lemma, word_class, particles in _alias_parts(name, aliases):
                self._by_lemma[lemma, word_class].append((name, particles))

    @classmethod
    def build(cls, rolesets: Iterable[Roleset], language: str) -> "FrameLexicon":
        ordered = sorted(rolesets, key=lambda roleset: roleset.name)
        lemmas = {parts[:2] for r in ordered for parts in _alias_parts(r.name, r.aliases)}
        forms = defaultdict(list)
        for lemma, word_class in sorted(lemmas):
            for form in sorted(inflections(lemma, word_class, language)):
                forms[form].append([lemma, word_class])
        return cls([roleset.to_json() for roleset in ordered], dict(forms), language)

    def save(self, path: Path) -> None:
        parts = {"rolesets": list(self._rolesets.values()), "forms": self._forms}
        text = json.dumps(parts | {"language": self._language}, separators=(",", ":"))
        path.write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "FrameLexicon":
        return cls(**json.loads(path.read_text(encoding="utf-8")))

    @property
    def names(self) -> list[str]:
        return list(self._rolesets)

    def __contains__(self, name: object) -> bool:
        return name in self._rolesets

    def get(self, name: str | None) -> Roleset | None:
        return Roleset.from_json(self._rolesets[name]) if name in self._rolesets else None

    def lemmas(self, word: str) -> list[list[str]]:
        """The (lemma, word class) pairs of the aliases that the word is a form of."""
        keys = map(spelling_key, spellings(word, self._language))
        return next((self._forms[key] for key in keys if key in self._forms), [])

    def lemma(self, word: str, roleset: str | None, word_class: str | None) -> str | None:
        """The lemma of the alias by which the word has this roleset, in this class if possible.

        Of two spellings, the one that names the roleset wins. A verb that is no listed form, such
        as `'s` or a misspelling, gets that one too.
        """
        named = split_roleset(roleset or "")[0].partition("_")[0]
        fits = [
            (own_class != word_class, lemma != named, lemma)
            for lemma, own_class in self.lemmas(word)
            if self._is_alias(lemma, own_class, roleset)
        ]
        is_other_class, _, lemma = min(fits, default=(True, True, None))
        if is_other_class and word_class == "verb" and self._is_alias(named, "verb", roleset):
            return named
        return lemma

    def _is_alias(self, lemma: str, word_class: str, roleset: str | None) -> bool:
        return any(name == roleset for name, _ in self._by_lemma.get((lemma, word_class), ()))

    def entries(self, word: str) -> list[Entry]:
        classes: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        for lemma, word_class in self.lemmas(word):
            for key in self._by_lemma[lemma, word_class]:
                classes[key].add(word_class)
        return [Entry(name, frozenset(own), rest) for (name, rest), own in sorted(classes.items())]

    def compounds(self, words: Sequence[str], position: int) -> Iterator[Candidate]:
        """The rolesets of a word that the corpus has split at a hyphen, such as `x - rays`."""
        for first in (position - 2, position):
            if 0 <= first < len(words) - 2 and words[first + 1] == "-":
                others = tuple(own for own in range(first, first + 3) if own != position)
                for entry in self.entries(words[first] + words[first + 2]):
                    if not entry.particles:
                        yield Candidate(entry.roleset, entry.classes, others)


def fitting(entries: Iterable[Entry], words: Sequence[str], position: int) -> Iterator[Candidate]:
    """The entries whose particles follow the word. The nearest ones are taken."""
    following = [word.lower() for word in words[position + 1 : position + 1 + _FARTHEST_PARTICLE]]
    for roleset, classes, particles in entries:
        if not particles:
            yield Candidate(roleset, classes)
        elif particles[0] in following:
            places = enumerate(following, start=position + 1)
            found = [next((at for at, word in places if word == own), None) for own in particles]
            if None not in found:
                yield Candidate(roleset, classes, tuple(filter(None, found)))


def particles_in_name(roleset: str, lemma: str) -> tuple[str, ...]:
    """What must follow `lemma` for it to have a phrasal roleset: `off` for `call_off.06`."""
    first, *rest = split_roleset(roleset)[0].split("_")
    return tuple(rest) if first == lemma else ()


def _alias_parts(
    name: str, aliases: Iterable[Sequence[str]]
) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """(lemma, word class, particles) for each alias that is a predicate of its own."""
    for text, pos in aliases:
        if not (word_class := _CLASS_OF_ALIAS.get(pos)):
            continue
        if text.isalpha() and "_" not in name:  # most are, and every start reads them all
            yield text.lower(), word_class, ()
        else:
            first, *rest = text.lower().replace("_", " ").split() or [text]
            lemma = spelling_key(first)
            yield lemma, word_class, tuple(rest) or particles_in_name(name, lemma)
            if rest and word_class != "verb":  # `stand_up` is also written as one word
                yield spelling_key("".join([first, *rest])), word_class, ()
