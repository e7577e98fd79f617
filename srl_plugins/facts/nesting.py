"""Which frame each predicate stands in."""

from typing import NamedTuple

from srl_plugins.facts.context import Context, is_numbered
from srl_plugins.lexicon.role_names import base_role

# A word in one of these helps its frame's predicate, and is no event inside it.
_HELPER_ROLES = ("ARGM-LVB", "ARGM-MOD", "ARGM-NEG")


class Parent(NamedTuple):
    predicate: int
    role: str


def find_parents(context: Context) -> dict[int, Parent]:
    """For each predicate, the frame with the narrowest argument around it. They form no cycle.

    Two predicates can stand in each other's arguments, as in "the approved merger". Then the link
    through a numbered role is kept.
    """
    if len(context.frames) < 2:
        return {}
    links = sorted(
        (argument.end - argument.start, abs(frame.predicate - word), word, frame.predicate, role)
        for frame in context.frames.values()
        for argument in frame.arguments
        for word in context.predicates_in(argument.start, argument.end)
        if word != frame.predicate and (role := base_role(argument.role)) not in _HELPER_ROLES
    )
    numbered = {(word, parent) for *_, word, parent, role in links if is_numbered(role)}
    parents: dict[int, Parent] = {}
    for *_, word, parent, role in links:
        if word in parents or (not is_numbered(role) and (parent, word) in numbered):
            continue
        top = parent
        while top in parents:
            top = parents[top].predicate
        if top != word:
            parents[word] = Parent(parent, role)
    return parents
