"""Which events a sentence denies."""

from collections.abc import Mapping

from srl_plugins.corpus import Argument, Frame
from srl_plugins.facts.context import Context, is_numbered
from srl_plugins.facts.grammar import phrase_end
from srl_plugins.facts.nesting import Parent
from srl_plugins.facts.verb_groups import verb_groups
from srl_plugins.lexicon.role_names import NEGATION

# What may come before a participant's negative word: "to absolutely nobody".
_BEFORE_QUANTIFIER = ("case", "advmod", "punct", "cc")
_CITATION_MARKS = (":", '"', "“", "'", "‘")
_CLAUSES_ON_NOUNS = ("acl", "acl:relcl")


def find_negated(context: Context, parents: Mapping[int, Parent]) -> set[int]:
    """The predicates that a negation, a negative participant or a word such as "nor" denies."""
    grammar, present = context.grammar, context.vocabulary
    has_quantifier = not present.isdisjoint(grammar.negative_quantifiers)
    has_adverb = any(phrase[0] in present for phrase in grammar.negative_adverbs)
    has_link = not present.isdisjoint(grammar.negative_links)
    negated = {
        word
        for word, frame in context.frames.items()
        for argument in frame.arguments
        if argument.role == NEGATION
        and _denies(context, argument.start)
        and not _denies_only_link(context, argument.start, frame)
    }
    if has_adverb or has_link or has_quantifier:
        negated.update(
            word
            for word, frame in context.frames.items()
            if (has_adverb and _has_negative_adverb(context, frame))
            or (has_link and _has_negative_link(context, frame))
            or (has_quantifier and _has_negative_quantifier(context, frame, parents))
        )
    if negated:
        for group in verb_groups(context):
            if not negated.isdisjoint(group):
                negated.update(group)
    return negated


def _denies(context: Context, word: int) -> bool:
    words = context.words
    if words[word + 1 : word + 2] == ["-"]:  # "no-fly zones" deny nothing, but "no-one" does
        return "".join(words[word : word + 3]) in context.grammar.negative_quantifiers
    return phrase_end(words, word, context.grammar.not_denials) is None


def _denies_only_link(context: Context, word: int, frame: Frame) -> bool:
    """As in "not because he was ill" and "not until it rains", but not in "not to pay"."""
    link = word + 1
    return (
        link < frame.predicate
        and context.relations[link] == "mark"
        and context.tags[link] != "TO"
        and context.words[link] not in context.grammar.complementizers
    )


def _only_agrees(context: Context, word: int, frame: Frame) -> bool:
    """As "nada" does in "no quiere comprar nada", which denies only the wanting."""
    return context.grammar.negative_concord and word > frame.predicate


def _has_negative_adverb(context: Context, frame: Frame) -> bool:
    if frame.pos != "verb" or frame.form == "auxiliary":
        return False
    adverbs = context.grammar.negative_adverbs
    return any(
        start >= 0 and phrase_end(context.words, start, adverbs) == word + 1
        for word in context.dependents(context.clause_head(frame.predicate), "advmod")
        if _denies(context, word)
        and not (_only_agrees(context, word, frame) or _denies_only_link(context, word, frame))
        for start in (word, word - 1)
    )


def _has_negative_link(context: Context, frame: Frame) -> bool:
    """As in "without paying", and "nor did he pay"."""
    clause = context.clause_head(frame.predicate)
    before = [frame.predicate - 1, *context.dependents(clause, "mark", "case", "cc", "cc:preconj")]
    return frame.form != "auxiliary" and any(
        place >= 0 and context.words[place] in context.grammar.negative_links for place in before
    )


def _has_negative_quantifier(context: Context, frame: Frame, parents: Mapping[int, Parent]) -> bool:
    word, quantifiers = frame.predicate, context.grammar.negative_quantifiers
    for determiner in context.dependents(word, "det"):
        if context.words[determiner] in quantifiers and _denies(context, determiner):
            return frame.pos != "verb"
    for argument in frame.arguments:
        if (place := _quantifier(context, argument)) is None or _only_agrees(context, place, frame):
            continue
        if not is_numbered(argument.role):
            if _is_negative_adverbial(context, argument, place, word):
                return True
        elif _is_participant(context, argument, place, word) and not _belongs_to_other_clause(
            context, frame, argument, place, parents
        ):
            return True
    return False


def _is_participant(context: Context, argument: Argument, place: int, verb: int) -> bool:
    """False for words that are cited, "the rule is: no food", and for "get help with no delay"."""
    if argument.role.startswith("C-") or (
        place > verb and context.words[place - 1] in _CITATION_MARKS
    ):
        return False
    is_oblique = context.relations[argument.start] == "case" and argument.role[-1] not in "01"
    return not (is_oblique and place != argument.head and context.relations[place] == "det")


def _belongs_to_other_clause(
    context: Context, frame: Frame, argument: Argument, place: int, parents: Mapping[int, Parent]
) -> bool:
    """Whether a participant is another clause's: "nobody who came", "nobody regrets coming"."""
    word = frame.predicate
    if any(other.role == "R-" + argument.role for other in frame.arguments) or (
        context.relations[word] in _CLAUSES_ON_NOUNS
        and argument.start <= context.heads[word] < argument.end
    ):
        return True
    if frame.pos == "adjective" and word in parents and is_numbered(parents[word].role):
        return False  # "nobody fell ill"
    while word in parents:
        word = parents[word].predicate
        around = (a for a in context.frames[word].arguments if a.start <= place < a.end)
        if any(_quantifier(context, other) == place for other in around):
            return True
    return False


def _quantifier(context: Context, argument: Argument) -> int | None:
    """The position of a negative word that is the argument's head, or determines it."""
    words, quantifiers = context.words, context.grammar.negative_quantifiers
    place = argument.start
    while (
        words[place] not in quantifiers
        and context.relations[place] in _BEFORE_QUANTIFIER
        and place + 1 < argument.end
    ):
        place += 1
    if words[place] not in quantifiers or not _denies(context, place):
        return None
    if context.tags[place] in ("UH", "INTJ"):  # "she said no"
        return None
    return None if context.is_clause(argument) else place


def _is_negative_adverbial(context: Context, argument: Argument, place: int, verb: int) -> bool:
    """True of "nowhere" and of "at no point did he pay", but not of "he paid in no time"."""
    if argument.end - argument.start == 1 or context.grammar.negative_concord:
        return argument.role != "ARGM-DIS"
    if place == argument.start or argument.end > verb:
        return False
    return argument.end == verb or context.relations[argument.end].startswith(("aux", "cop"))
