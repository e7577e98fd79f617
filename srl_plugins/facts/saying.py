"""Which rolesets are ways of saying something, by the frame files."""

import re

from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.lexicon.rolesets import Roleset, split_roleset

# VerbNet's verbs of communication are its class 37. In 37.1.1 "tell" is beside "show" and "teach".
_VERBNET = re.compile(r"-37\.(?!1\.1)|-58\.2")
_VERBNET_SAY = "say-37.7"
# The files link some rolesets to FrameNet alone, and some to nothing.
_FRAMENET = re.compile(
    "Statement|Telling|Questioning|Request|Communication_response|Affirm_or_deny|Commitment"
    "|Complaining|Judgment_communication|Predicting|Convey_importance"
)
_SPEAKER = re.compile(r"\b(speaker|sayer)\b", re.IGNORECASE)


class VerbsOfSaying:
    """Without a lexicon, they are the rolesets of the `listed` lemmas."""

    def __init__(self, lexicon: FrameLexicon | None, listed: frozenset[str] = frozenset()) -> None:
        self._lexicon, self._listed = lexicon, listed
        self._says: dict[str | None, bool] = {}
        self._may_say: dict[str | None, bool] = {}

    def says(self, roleset: str | None) -> bool:
        if self._lexicon is None:
            return split_roleset(roleset or "")[0] in self._listed
        if roleset not in self._says:
            if (entry := self._lexicon.get(roleset)) is None:
                return False  # names outside the lexicon are endless, and are not remembered
            self._says[roleset] = _is_saying(entry)
        return self._says[roleset]

    def may_show(self, roleset: str | None) -> bool:
        """Whether its agent can also be a piece of evidence, as that of "suggest" can."""
        entry = self._lexicon.get(roleset) if self._lexicon else None
        return entry is not None and "Evidence" in entry.classes

    def may_say(self, roleset: str | None) -> bool:
        """Whether another sense of its verb is plain saying, as "add" has."""
        if not (self._lexicon and roleset and roleset in self._lexicon):
            return False
        if roleset not in self._may_say:
            entries = self._lexicon.entries(split_roleset(roleset)[0])
            senses = (self._lexicon.get(entry.roleset) for entry in entries if not entry.particles)
            classes = (name for sense in senses if sense for name in sense.classes)
            self._may_say[roleset] = any(name.startswith(_VERBNET_SAY) for name in classes)
        return self._may_say[roleset]


def _is_saying(roleset: Roleset) -> bool:
    agent = roleset.roles.get("ARG0")
    return bool(
        any(_FRAMENET.fullmatch(name) or _VERBNET.search(name) for name in roleset.classes)
        or (agent and _SPEAKER.search(agent.meaning))
    )
