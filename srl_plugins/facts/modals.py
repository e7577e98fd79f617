"""Each predicate's modal verb."""

from srl_plugins.corpus import Frame
from srl_plugins.facts.context import Context
from srl_plugins.facts.verb_groups import verb_groups


def find_modals(context: Context) -> dict[int, int]:
    """The position of the modal, for each predicate that has one."""
    found = ((word, _modal(context, frame)) for word, frame in context.frames.items())
    modals = {word: modal for word, modal in found if modal is not None}
    if modals:
        for verb, other in verb_groups(context):
            if (modal := modals.get(verb, modals.get(other))) is not None:
                modals.setdefault(verb, modal)
                modals.setdefault(other, modal)
    return modals


def _modal(context: Context, frame: Frame) -> int | None:
    for argument in frame.arguments:
        if argument.role == "ARGM-MOD":
            return argument.start
    if frame.pos != "verb" or frame.form == "auxiliary":
        return None
    auxiliaries = context.dependents(context.clause_head(frame.predicate), "aux")
    return next(
        (word for word in auxiliaries if context.words[word] in context.grammar.modals), None
    )
