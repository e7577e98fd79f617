"""Removing, moving and inserting words, so that a sentence's annotation follows them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from srl_plugins.corpus.formats.syntax_columns import tags
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Tree


def edited(sentence: Sentence, layout: Sequence[int | str]) -> Sentence:
    """`layout` lists the words to keep, by their positions, and new commas or emoji among them.

    The words of each argument must stay together and in order.

    A frame or argument whose words are all gone is dropped. The dependents of a removed word go to
    its nearest kept ancestor, and a new word hangs on the first root.
    """
    places = {old: new for new, old in enumerate(layout) if isinstance(old, int)}
    kept, known_tags = sorted(places), tags(sentence)

    def moved(spans: Iterable[Argument]) -> tuple[Argument, ...]:
        bounds = ((s, bisect_left(kept, s.start), bisect_left(kept, s.end)) for s in spans)
        return tuple(
            sorted(
                Argument(places[kept[first]], places[kept[stop - 1]] + 1, span.role, span.score)
                for span, first, stop in bounds
                if first < stop and places[kept[first]] <= places[kept[stop - 1]]
            )
        )

    def moved_frame(frame: Frame) -> Frame:
        beliefs = frame.beliefs
        return replace(
            frame,
            predicate=places[frame.predicate],
            arguments=moved(frame.arguments),
            verb_pieces=moved(frame.verb_pieces),
            beliefs=beliefs and replace(beliefs, arguments=moved(beliefs.arguments)),
        )

    by_place = {places[f.predicate]: f for f in sentence.frames or () if f.predicate in places}
    return Sentence(
        tuple(own if isinstance(own, str) else sentence.words[own] for own in layout),
        sentence.frames and tuple(moved_frame(by_place[place]) for place in sorted(by_place)),
        sentence.labelled,
        sentence.tree and _moved_tree(sentence.tree, layout, places),
        tags=tuple(
            _syntax_of(own)[0] if isinstance(own, str) else known_tags[own]
            for own in (layout if known_tags else ())
        ),
        partial=sentence.partial,
        rated=sentence.rated,
    )


def _syntax_of(inserted: str) -> tuple[str, str]:
    """Its tag and its relation."""
    return (",", "punct") if inserted == "," else ("NFP", "discourse")


def _moved_tree(tree: Tree, layout: Sequence[int | str], places: dict[int, int]) -> Tree:
    heads = {
        word: next((places[up] + 1 for up in tree.ancestors(word)[1:] if up in places), 0)
        for word in places
    }
    root = next((places[word] + 1 for word, head in heads.items() if not head), 0)
    return Tree(
        tuple(root if isinstance(own, str) else heads[own] for own in layout),
        tuple(_syntax_of(o)[1] if isinstance(o, str) else tree.relations[o] for o in layout),
    )
