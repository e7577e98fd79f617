"""Which rolesets are ways of saying something, by the frame files."""

import re
from enum import Enum, auto

from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.lexicon.rolesets import Roleset, split_roleset

# VerbNet's verbs of communication are its class 37. In 37.1.1 "tell" is beside "show" and "teach".
# The files link some rolesets to FrameNet alone, and some to nothing.
_SAYING = re.compile(
    r".*-(37\.(?!1\.1)|58\.2).*|Statement|Telling|Questioning|Request|Communication_response"
    "|Affirm_or_deny|Commitment|Complaining|Predicting|Convey_importance"
)
_SPEAKER = re.compile(r"\b(speaker|sayer)\b", re.IGNORECASE)
_PLAIN_SAYING = re.compile(r"say-37\.7.*")
_CHARGING = re.compile(r"Judgment_communication|confess-37\.10.*")
# These have a topic or a beneficiary where others have a message: "talk", "devote".
_WITHOUT_MESSAGE = re.compile(r"(talk|chit_chat|lecture|dedicate)-.*")
_DECLARING = re.compile(
    r"deduce-97\.2.*|Estimating|Legal_rulings|Notification_of_charges|Respond_to_proposal"
    "|Be_in_agreement_on_assessment|Labeling|Communication"
)


class Saying(Enum):
    """What a roleset can report."""

    CLAUSES = auto()  # of any kind: "say", "urge"
    STATEMENTS = auto()  # only a clause with a subject, or a quotation: "estimate", "talk"
    CHARGES = auto()  # also a clause after a preposition: "accuse of", "admit to"


class VerbsOfSaying:
    """Without a lexicon, they are the rolesets of the `listed` lemmas."""

    def __init__(self, lexicon: FrameLexicon | None, listed: frozenset[str] = frozenset()) -> None:
        self._lexicon, self._listed = lexicon, listed
        self._kinds: dict[str | None, Saying | None] = {}

    def kind(self, roleset: str | None) -> Saying | None:
        if self._lexicon is None:
            return Saying.CLAUSES if split_roleset(roleset or "")[0] in self._listed else None
        if roleset not in self._kinds:
            if (entry := self._lexicon.get(roleset)) is None:
                return None  # names outside the lexicon are endless, and are not remembered
            self._kinds[roleset] = _kind(entry, self._lexicon)
        return self._kinds[roleset]

    def may_show(self, roleset: str | None) -> bool:
        """Whether its agent can also be a piece of evidence, as that of "suggest" can."""
        entry = self._lexicon.get(roleset) if self._lexicon else None
        classes = entry.classes if entry else ()
        return "Evidence" in classes and any(name.startswith("indicate-") for name in classes)


def _kind(roleset: Roleset, lexicon: FrameLexicon) -> Saying | None:
    agent = roleset.roles.get("ARG0")
    if _is_in(roleset, _CHARGING):
        return Saying.CHARGES
    if "Speak_on_topic" in roleset.classes:
        return Saying.STATEMENTS
    if _is_in(roleset, _SAYING) or (agent and _SPEAKER.search(agent.meaning)):
        has_message = _is_in(roleset, _PLAIN_SAYING) or not _is_in(roleset, _WITHOUT_MESSAGE)
        return Saying.CLAUSES if has_message else Saying.STATEMENTS
    if _is_in(roleset, _DECLARING):
        return Saying.STATEMENTS
    # The model may have mistaken the sense of a verb such as "add".
    entries = lexicon.entries(split_roleset(roleset.name)[0])
    senses = (lexicon.get(entry.roleset) for entry in entries if not entry.particles)
    return Saying.STATEMENTS if any(s and _is_in(s, _PLAIN_SAYING) for s in senses) else None


def _is_in(roleset: Roleset, classes: re.Pattern[str]) -> bool:
    return any(map(classes.fullmatch, roleset.classes))
