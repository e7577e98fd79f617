"""Turning a model's frames into typed results. Every fact of a frame is put in words here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.roles import Spelling
from srl_plugins.corpus.sentence import Syntax
from srl_plugins.corpus.thematic_roles import ThematicRoles
from srl_plugins.facts.saying import VerbsOfSaying
from srl_plugins.facts.sentence_facts import SentenceFacts, grammar_for
from srl_plugins.lexicon.ancora_lexicon import lemma_in_roleset
from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.lexicon.plain_meanings import plain_meanings
from srl_plugins.lexicon.role_names import base_role, modifier_name
from srl_plugins.lexicon.word_forms import lemmatize
from srl_plugins.predictors.inputs import Passage
from srl_plugins.results import (
    LabelledArgument,
    LabelledFrame,
    LabelledSentence,
    tags_and_description,
)

_SCORE_DIGITS = 6
_FACTUAL_FROM = 0.5


class Glossary:
    """Meanings of rolesets and roles, and lemmas. Modifiers have a meaning in every model."""

    def __init__(
        self,
        lexicon: FrameLexicon | None,
        language: str,
        thematic_roles: ThematicRoles | None = None,
    ) -> None:
        self.lexicon, self.language = lexicon, language
        self._thematic_roles = thematic_roles
        self.saying = VerbsOfSaying(lexicon, grammar_for(language).verbs_of_saying)
        self._meanings: dict[str | None, dict[str | None, str]] = {}

    def meaning(self, roleset: str | None, role: str | None = None) -> str | None:
        """The meaning of a roleset, or of a role in it."""
        base = role and base_role(role)
        if self._thematic_roles and roleset and base:
            return self._thematic_roles.meaning(roleset, base) or modifier_name(base)
        if roleset not in self._meanings and self.lexicon and (entry := self.lexicon.get(roleset)):
            self._meanings[roleset] = plain_meanings(entry)
        return self._meanings.get(roleset, {}).get(base) or modifier_name(base or "")

    def lemma(self, word: str, roleset: str | None, word_class: str | None) -> str:
        """A predicate's lemma. The roleset tells whether `wound` is a form of `wind`."""
        listed = self.lexicon and self.lexicon.lemma(word, roleset, word_class)
        return listed or lemma_in_roleset(word, roleset) or lemmatize(word, self.language)


@dataclass(frozen=True)
class ResultBuilder:
    """Adds the user's wording, character offsets and plain meanings to a model's frames.

    Args:
        space: joins an argument's words when there is no raw text to cut it from.
    """

    glossary: Glossary
    spell_role: Spelling
    space: str

    def sentence(
        self,
        passage: Passage,
        frames: Sequence[Frame] = (),
        error: str | None = None,
        syntax: Syntax | None = None,
        factuality_judged: bool = False,
    ) -> LabelledSentence:
        if passage.error:
            return LabelledSentence((), (), *passage.spans[0], error=passage.error)
        if not (words := tuple(passage.words)):
            return LabelledSentence((), ())
        glossary = self.glossary
        facts = SentenceFacts(
            words, frames, syntax, glossary.language, glossary.saying, _spaced(passage, words)
        )
        lemmas = {frame.predicate: self._lemma(passage, facts, frame) for frame in frames}
        labelled = tuple(self._frame(passage, words, frame, facts, lemmas) for frame in frames)
        text, clean_text = self._texts(passage, words, 0, len(words))
        char_start, char_end = _offsets(passage, 0, len(words))
        speech = facts.speech(partial(self._clean_text, passage, words), passage.runs_on)
        return LabelledSentence(
            words,
            labelled,
            char_start,
            char_end,
            text,
            error,
            clean_text,
            factuality_judged=factuality_judged or None,
            _speech=speech,
        )

    def _frame(
        self,
        passage: Passage,
        words: Sequence[str],
        frame: Frame,
        facts: SentenceFacts,
        lemmas: Mapping[int, str],
    ) -> LabelledFrame:
        index, form, parent = frame.predicate, frame.form, facts.parents.get(frame.predicate)
        factual_score = _factual_score(frame, facts)
        arguments = tuple(
            self._argument(passage, words, argument, frame.roleset, facts)
            for argument in frame.arguments
        )
        tags, description = tags_and_description(words, index, frame.verb_pieces, arguments)
        char_start, char_end = _offsets(passage, index, index + 1)
        return LabelledFrame(
            verb=words[index],
            index=index,
            score=round(frame.score, _SCORE_DIGITS),
            description=description,
            tags=tags,
            arguments=arguments,
            roleset=frame.roleset,
            pos=frame.pos,
            roleset_score=frame.roleset_score and round(frame.roleset_score, _SCORE_DIGITS),
            roleset_known=frame.roleset_known,
            voice=form and ("passive" if form == "passive" else "active"),
            auxiliary=form == "auxiliary" if form else None,
            lemma=lemmas[index],
            meaning=self.glossary.meaning(frame.roleset),
            negated=index in facts.negated,
            sentence_index=passage.index,
            char_start=char_start,
            char_end=char_end,
            factual=None if factual_score is None else factual_score >= _FACTUAL_FROM,
            factual_score=factual_score,
            modal=facts.modals.get(index),
            parent_index=parent.predicate if parent else None,
            parent_lemma=lemmas[parent.predicate] if parent else None,
            parent_role=self.spell_role(parent.role) if parent else None,
            said_by=self._clean_text(passage, words, facts.speakers.get(index)),
        )

    def _lemma(self, passage: Passage, facts: SentenceFacts, frame: Frame) -> str:
        word = passage.sentence.words[frame.predicate]
        lemma = self.glossary.lemma(word, frame.roleset, frame.pos)
        return self.space.join([lemma, *facts.particles(frame)])

    def _argument(
        self,
        passage: Passage,
        words: Sequence[str],
        argument: Argument,
        roleset: str | None,
        facts: SentenceFacts,
    ) -> LabelledArgument:
        start, end, head = argument.start, argument.end, argument.head
        char_start, char_end = _offsets(passage, start, end)
        text, clean_text = self._texts(passage, words, start, end)
        return LabelledArgument(
            role=self.spell_role(argument.role),
            text=text,
            clean_text=clean_text,
            start=start,
            end=end,
            score=round(argument.score, _SCORE_DIGITS),
            char_start=char_start,
            char_end=char_end,
            head=None if head is None else words[head],
            head_index=head,
            role_meaning=self.glossary.meaning(roleset, argument.role) or None,
            short_text=self._short_text(passage, words, facts.short_name(argument)),
        )

    def _short_text(
        self, passage: Passage, words: Sequence[str], runs: Sequence[tuple[int, int]]
    ) -> str | None:
        text = ""
        for run in runs:
            part = self._clean_text(passage, words, run) or ""
            text += self.space + part if text and part not in (",", ";") else part
        return text or None

    def _clean_text(
        self, passage: Passage, words: Sequence[str], run: tuple[int, int] | None
    ) -> str | None:
        if run is None:
            return None
        if passage.text is None:
            return self.space.join(words[run[0] : run[1]])
        return passage.text_between(*run)

    def _texts(
        self, passage: Passage, words: Sequence[str], start: int, end: int
    ) -> tuple[str, str]:
        """A run of words as the input has it, and mended."""
        if passage.text is None:
            return (text := self.space.join(words[start:end])), text
        return passage.text[slice(*_offsets(passage, start, end))], passage.text_between(start, end)


def _factual_score(frame: Frame, facts: SentenceFacts) -> float | None:
    """A negated or unasserted event never counts as having happened, and a modal is no event.

    Of "it did not heat", some raters judge the heating, and others the whole statement. The model
    learns from both, so a high score there is a belief in the denial.
    """
    if (score := frame.factual_score) is None or frame.predicate in facts.modal_verbs:
        return None
    if frame.predicate in facts.negated or frame.predicate in facts.unasserted:
        score = min(score, 1 - score, _FACTUAL_FROM - 10**-_SCORE_DIGITS)
    return round(score, _SCORE_DIGITS)


def _spaced(passage: Passage, words: Sequence[str]) -> list[bool] | None:
    """Which words follow a space. Only a straight quotation mark needs that, to tell its side."""
    spans = passage.clean_spans
    if not spans or ('"' not in words and "'" not in words):
        return None
    return [False, *(before[1] < after[0] for before, after in pairwise(spans))]


def _offsets(passage: Passage, start: int, end: int) -> tuple[int | None, int | None]:
    """Where a run of words lies in the raw text, if there is one."""
    if passage.text is None:
        return None, None
    return passage.spans[start][0], passage.spans[end - 1][1]
