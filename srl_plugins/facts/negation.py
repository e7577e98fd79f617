"""Which events a sentence denies."""

from collections.abc import Mapping

from srl_plugins.corpus import Argument, Frame
from srl_plugins.facts.context import Context, is_numbered
from srl_plugins.facts.grammar import phrase_end
from srl_plugins.facts.nesting import Parent
from srl_plugins.facts.verb_groups import verb_groups
from srl_plugins.lexicon.role_names import NEGATION

# What may come before a participant's negative word: "to absolutely nobody".
_LEADING = ("case", "advmod", "punct", "cc")
_CLAUSES_ON_NOUNS = ("acl", "acl:relcl")


def find_negated(context: Context, parents: Mapping[int, Parent]) -> set[int]:
    """The predicates that a negation, a negative participant or a word such as "nor" denies."""
    grammar, present = context.grammar, set(context.words)
    has_quantifier = not present.isdisjoint(grammar.negative_quantifiers)
    has_link = not present.isdisjoint(grammar.negative_links)
    negated = {
        word
        for word, frame in context.frames.items()
        if any(a.role == NEGATION and _denies(context, a.start) for a in frame.arguments)
        or (has_link and _has_negative_link(context, frame))
        or (has_quantifier and _has_negative_quantifier(context, frame, parents.get(word)))
    }
    if negated:
        for group in verb_groups(context):
            if not negated.isdisjoint(group):
                negated.update(group)
    return negated


def _denies(context: Context, word: int) -> bool:
    return phrase_end(context.words, word, context.grammar.not_denials) is None


def _has_negative_link(context: Context, frame: Frame) -> bool:
    """As in "without paying", and "nor did he pay"."""
    links, word = context.grammar.negative_links, frame.predicate
    clause = context.heads[word] if context.relations[word] == "cop" else word
    before = [word - 1, *context.dependents(clause, "mark", "case", "cc", "cc:preconj")]
    return any(place >= 0 and context.words[place] in links for place in before)


def _has_negative_quantifier(context: Context, frame: Frame, parent: Parent | None) -> bool:
    word, quantifiers = frame.predicate, context.grammar.negative_quantifiers
    for determiner in context.dependents(word, "det"):
        if context.words[determiner] in quantifiers and _denies(context, determiner):
            return frame.pos != "verb"
    # A shared participant denies only the main event: "nobody who came", "nobody regrets coming".
    shared = context.frames[parent.predicate].arguments if parent else ()
    in_noun_phrase = context.relations[word] in _CLAUSES_ON_NOUNS or any(
        argument.role.startswith("R-") for argument in frame.arguments
    )
    for argument in frame.arguments:
        if (place := _quantifier(context, argument)) is None:
            continue
        if not is_numbered(argument.role):
            if _is_negative_adverbial(context, argument, place, word):
                return True
        elif not (in_noun_phrase and argument.end <= word) and not any(
            other.start <= place < other.end and not context.is_clause(other) for other in shared
        ):
            return True
    return False


def _quantifier(context: Context, argument: Argument) -> int | None:
    """The position of a negative word that is the argument's head, or determines it."""
    words, quantifiers = context.words, context.grammar.negative_quantifiers
    place = argument.start
    while (
        words[place] not in quantifiers
        and context.relations[place] in _LEADING
        and place + 1 < argument.end
    ):
        place += 1
    if words[place] not in quantifiers or not _denies(context, place):
        return None
    if context.tags[place] in ("UH", "INTJ"):  # "she said no"
        return None
    if words[place + 1 : place + 2] == ["-"] and context.heads[place] != argument.head:
        return None  # "no-fly zones"
    return None if context.is_clause(argument) else place


def _is_negative_adverbial(context: Context, argument: Argument, place: int, verb: int) -> bool:
    """ "Nowhere" and "at no point did he pay" deny the event. "He paid in no time" does not."""
    if argument.end - argument.start == 1:
        return argument.role != "ARGM-DIS"
    if place == argument.start or argument.end > verb:
        return False
    return argument.end == verb or context.relations[argument.end].startswith(("aux", "cop"))
