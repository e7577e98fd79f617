"""Predicates that are one event, and so share their negation and their modal."""

from collections.abc import Iterator

from srl_plugins.facts.context import Context


def verb_groups(context: Context) -> Iterator[tuple[int, int]]:
    """A light verb with its noun, "make a decision", and a copula with its adjective, "is able"."""
    frames = context.frames
    for word, frame in frames.items():
        for argument in frame.arguments:
            if argument.role == "ARGM-LVB" and argument.start in frames:
                yield argument.start, word
        if frame.pos == "adjective":
            yield from ((verb, word) for verb in context.dependents(word, "cop") if verb in frames)
