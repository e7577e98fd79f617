"""The seven oracle corrections of He et al. 2017, as in Xia et al. 2020, figure 4.

Each proposes edits to one predicate's spans, from left to right. An edit is made only if the spans
it adds overlap none that remain. A `C-` piece counts as a span of its own here.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.roles import CORE_ROLES

Spans = Sequence[Argument]
Edits = Iterator[tuple[Spans, Spans]]
"""Spans to remove, and spans to add."""
Correction = Callable[[Spans, Spans], Edits]


def _overlaps(span: Argument, others: Spans) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)


def _fix_labels(found: Spans, gold: Spans) -> Edits:
    for span in found:
        yield from (([span], [g]) for g in gold if (g.start, g.end) == (span.start, span.end))


def _move_argument(found: Spans, gold: Spans) -> Edits:
    """A core role that each side has once, in places that share no word."""
    for span in found:
        own, due = ([other for other in side if other.role == span.role] for side in (found, gold))
        if span.role in CORE_ROLES and len(own) == len(due) == 1 and not _overlaps(span, due):
            yield own, due


def _merge_spans(found: Spans, gold: Spans) -> Edits:
    """Two spans at most a word apart, whose outer ends are those of a gold span."""
    for left, right in pairwise(found):
        if right.start - left.end <= 1:
            ends = left.start, right.end
            yield from (([left, right], [g]) for g in gold if (g.start, g.end) == ends)


def _split_spans(found: Spans, gold: Spans) -> Edits:
    return ((whole, parts) for parts, whole in _merge_spans(gold, found))


def _fix_boundary(found: Spans, gold: Spans) -> Edits:
    for span in found:
        yield from (([span], [g]) for g in gold if g.role == span.role and _overlaps(span, [g]))


def _drop_argument(found: Spans, gold: Spans) -> Edits:
    return (([span], []) for span in found if not _overlaps(span, gold))


def _add_argument(found: Spans, gold: Spans) -> Edits:
    return (([], [span]) for span in gold)


CORRECTIONS: dict[str, Correction] = {
    "fix_labels": _fix_labels,
    "move_argument": _move_argument,
    "merge_spans": _merge_spans,
    "split_spans": _split_spans,
    "fix_boundary": _fix_boundary,
    "drop_argument": _drop_argument,
    "add_argument": _add_argument,
}


def corrected(predicted: Sentence, gold: Sentence, correction: str) -> Sentence:
    """A predicate that one side lacks has no arguments there."""
    found, due = ({f.predicate: f.arguments for f in s.frames or ()} for s in (predicted, gold))
    frames = (
        Frame(word, _edited(found.get(word, ()), due.get(word, ()), CORRECTIONS[correction]))
        for word in sorted(found.keys() | due.keys())
    )
    return replace(predicted, frames=tuple(frames))


def _edited(found: Spans, gold: Spans, correction: Correction) -> tuple[Argument, ...]:
    spans = set(found)
    for removed, added in correction(found, gold):
        rest = list(spans.difference(removed))
        if spans.issuperset(removed) and not any(_overlaps(span, rest) for span in added):
            spans = {*rest, *added}
    return tuple(sorted(spans))
