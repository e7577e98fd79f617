"""The closed classes of words that the facts need from a language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Phrases = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Grammar:
    """All words are in lower case. With the defaults, the facts rest on the roles alone.

    Attributes:
        modals: the dictionary form of each form of a modal.
        negative_adverbs: they deny their verb, also where the model gave them no role.
        negative_quantifiers: they deny an event when they are, or determine, a participant.
        negative_links: conjunctions and prepositions that deny the event which they introduce.
        negative_concord: a negative word after its verb only agrees with another, or means "any".
        not_denials: phrases that start with a negative word, and deny nothing.
        approximators: adverbs which say that an event came close to happening.
        source_phrases: they introduce a speaker without a verb of saying.
        sources_can_be_criteria: such a phrase often means "depending on", unless it is set off.
        name_links: prepositions that can be part of a name.
        complementizers: the conjunctions that start a reported statement.
        citing_conjunctions: with a verb of saying, they cite the main clause: "as she put it".
        interlocutors: the pronouns of the first and second person.
        third_persons: the other pronouns that stand for people.
        person_endings: the suffixes that make nouns for people.
        verbs_of_saying: their lemmas, for a model that has no frame files to tell them by.
    """

    modals: Mapping[str, str] = field(default_factory=dict)
    negative_adverbs: Phrases = ()
    negative_quantifiers: frozenset[str] = frozenset()
    negative_links: frozenset[str] = frozenset()
    negative_concord: bool = False
    not_denials: Phrases = ()
    approximators: frozenset[str] = frozenset()
    source_phrases: Phrases = ()
    sources_can_be_criteria: bool = False
    name_links: frozenset[str] = frozenset()
    complementizers: frozenset[str] = frozenset()
    citing_conjunctions: frozenset[str] = frozenset()
    interlocutors: frozenset[str] = frozenset()
    third_persons: frozenset[str] = frozenset()
    person_endings: tuple[str, ...] = ()
    verbs_of_saying: frozenset[str] = frozenset()


def phrases(text: str) -> Phrases:
    """From phrases with commas between them."""
    return tuple(tuple(phrase.split()) for phrase in text.split(","))


def phrase_end(words: Sequence[str], start: int, candidates: Phrases) -> int | None:
    """Where the candidate that stands at `start` ends, if there is one."""
    for phrase in candidates:
        if words[start] == phrase[0] and tuple(words[start : start + len(phrase)]) == phrase:
            return start + len(phrase)
    return None
