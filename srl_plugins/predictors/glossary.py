"""What a frame's codes mean, and its predicate's lemma."""

from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.lexicon.plain_meanings import plain_meanings
from srl_plugins.lexicon.role_names import base_role, modifier_name
from srl_plugins.lexicon.word_forms import lemmatize


class Glossary:
    """Without a lexicon, it knows lemmas and modifiers alone."""

    def __init__(self, lexicon: FrameLexicon | None, language: str) -> None:
        self.lexicon, self._language = lexicon, language
        self._meanings: dict[str | None, dict[str | None, str]] = {}

    def meaning(self, roleset: str | None, role: str | None = None) -> str | None:
        """Of the roleset, or of a role in it."""
        base = role and base_role(role)
        if roleset not in self._meanings and self.lexicon and (entry := self.lexicon.get(roleset)):
            self._meanings[roleset] = plain_meanings(entry)
        return self._meanings.get(roleset, {}).get(base) or modifier_name(base or "")

    def lemma(self, word: str, roleset: str | None, word_class: str | None) -> str:
        """The roleset tells whether `wound` is a form of `wind`."""
        listed = self.lexicon and self.lexicon.lemma(word, roleset, word_class)
        return listed or lemmatize(word, self._language)
