"""All the facts of one sentence."""

from collections.abc import Callable, Sequence

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.sentence import Syntax
from srl_plugins.facts.ancora_parse import is_ancora, propbank_frame, universal_syntax
from srl_plugins.facts.context import Context, Run
from srl_plugins.facts.direct_speech import is_statement
from srl_plugins.facts.english import ENGLISH
from srl_plugins.facts.grammar import Grammar
from srl_plugins.facts.long_quotations import Quoted, SpeakerClues
from srl_plugins.facts.modals import find_modals
from srl_plugins.facts.negation import find_negated
from srl_plugins.facts.nesting import find_parents
from srl_plugins.facts.quotations import Quotation, find_quotations
from srl_plugins.facts.saying import VerbsOfSaying
from srl_plugins.facts.short_names import short_name
from srl_plugins.facts.spanish import SPANISH
from srl_plugins.facts.speaker_names import main_person
from srl_plugins.facts.speech import find_reports
from srl_plugins.facts.unasserted import find_unasserted
from srl_plugins.lexicon.word_forms import lemmatize

GRAMMARS = {"en": ENGLISH, "es": SPANISH}
_NO_GRAMMAR = Grammar()


def grammar_for(language: str) -> Grammar:
    return GRAMMARS.get(language, _NO_GRAMMAR)


class SentenceFacts:
    """The facts of a sentence's frames, each by the position of its predicate.

    Args:
        spaced: which words follow a space, if the raw text is known.

    Attributes:
        parents: the frame that a predicate stands in, and in which role.
        negated: the predicates whose events are denied.
        unasserted: those whose events are only asked about, or almost happened.
        modals: a modal's dictionary form.
        modal_verbs: the positions of those modals.
        speakers: the run of words that names who said it. The innermost report counts.
    """

    def __init__(
        self,
        words: Sequence[str],
        frames: Sequence[Frame],
        syntax: Syntax | None,
        language: str,
        saying: VerbsOfSaying,
        spaced: Sequence[bool] | None = None,
    ) -> None:
        grammar = grammar_for(language)
        if syntax and is_ancora(syntax):
            syntax = universal_syntax(words, syntax)
            frames = [propbank_frame(words, frame, syntax) for frame in frames]
        context = self._context = Context(words, frames, syntax, grammar)
        self.parents = find_parents(context)
        self.negated = find_negated(context, self.parents)
        self.unasserted = find_unasserted(context)
        modals = find_modals(context)
        self.modal_verbs = frozenset(modals.values())
        self.modals = {
            word: grammar.modals.get(context.words[modal]) or lemmatize(words[modal], language)
            for word, modal in modals.items()
        }
        self.quotations = find_quotations(words, spaced)
        self.reports = find_reports(context, saying, self.negated, self.modals, self.quotations)
        self.speakers = {
            word: report.speaker
            for report in self.reports
            for word in context.predicates_in(report.start, report.end)
        }

    def speech(self, text_of: Callable[[Run | None], str | None], runs_on: bool) -> SpeakerClues:
        """What the other sentences of a text need to know. `text_of` gives a run's wording."""
        context, quotations = self._context, self.quotations
        quoted = [
            Quoted(
                quotation, text_of(self._speaker_of(quotation)), is_statement(context, quotation)
            )
            for quotation in quotations
        ]

        def is_unquoted(run: Run) -> bool:
            return not any(quotation.holds(run[0]) for quotation in quotations)

        speaker = max(filter(is_unquoted, (r.speaker for r in self.reports)), default=None)
        subject = None if speaker else main_person(context)
        subject = subject if subject and is_unquoted(subject) else None
        is_pronoun = bool(subject and context.words[subject[0]] in context.grammar.third_persons)
        return SpeakerClues(quoted, text_of(speaker), text_of(subject), is_pronoun, runs_on)

    def _speaker_of(self, quotation: Quotation) -> Run | None:
        """The speaker of the narrowest report that holds the whole quotation."""
        around = (r for r in self.reports if r.start <= quotation.start and quotation.end <= r.end)
        return next((report.speaker for report in reversed(list(around))), None)

    def short_name(self, argument: Argument) -> list[Run]:
        """See `short_names.short_name`. Empty if the model chose no head."""
        if argument.head is None:
            return []
        if argument.end - argument.start == 1:
            return [(argument.start, argument.end)]
        return short_name(self._context, argument)

    def particles(self, frame: Frame) -> list[str]:
        """A phrasal verb's other words: those of its roleset, or else those of the parse."""
        context, verb = self._context, frame.predicate
        if frame.verb_pieces:
            places = [at for piece in frame.verb_pieces for at in range(piece.start, piece.end)]
            if any(context.words[place] == "-" for place in places):
                return []  # the halves of a split word, such as "x - rays"
        elif "compound:prt" not in context.relations:
            return []
        else:
            places = [
                word
                for word in context.dependents(verb, "compound:prt")
                if frame.pos == "verb" and not any(a.start <= word < a.end for a in frame.arguments)
            ]
        others = (context.words[place] for place in places if place != verb)
        return [word for word in others if frame.verb_pieces or word.isalpha()]
