"""Each predicate's modal verb."""

from srl_plugins.corpus import Frame
from srl_plugins.facts.context import SUBJECTS, Context
from srl_plugins.facts.verb_groups import verb_groups


def find_modals(context: Context) -> dict[int, int]:
    """The position of the modal, for each predicate that has one."""
    modals = {
        word: argument.start
        for word, frame in context.frames.items()
        for argument in reversed(frame.arguments)
        if argument.role == "ARGM-MOD"
    }
    if not context.vocabulary.isdisjoint(context.grammar.modals):
        for word, frame in context.frames.items():
            if word not in modals and (modal := _modal_in_parse(context, frame)) is not None:
                modals[word] = modal
    if modals:
        for verb, other in verb_groups(context):
            if (modal := modals.get(verb, modals.get(other))) is not None:
                modals.setdefault(verb, modal)
                modals.setdefault(other, modal)
    return modals


def _modal_in_parse(context: Context, frame: Frame) -> int | None:
    if frame.pos != "verb" or frame.form == "auxiliary":
        return None
    if (governor := _governing_modal(context, frame.predicate)) is not None:
        return governor
    is_participle = context.tags[frame.predicate] == "VBN"
    if is_participle and len(context.dependents(frame.predicate, "aux", "aux:pass", "cop")) == 1:
        return None  # the "'d" of "she'd left" is "had"
    auxiliaries = context.dependents(context.clause_head(frame.predicate), "aux")
    return next(
        (word for word in auxiliaries if context.words[word] in context.grammar.modals), None
    )


def _governing_modal(context: Context, verb: int) -> int | None:
    """The "ought" of "ought to pay and leave", which the parse takes for a main verb."""
    head = context.clause_head(verb)
    if context.relations[head] == "conj" and not context.dependents(head, *SUBJECTS):
        head = context.heads[head]
    governor = context.heads[head]
    is_modal = context.words[governor] in context.grammar.modals
    return governor if is_modal and context.relations[head] == "xcomp" else None
