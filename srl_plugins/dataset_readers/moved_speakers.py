"""Training sentences whose speaker stands inside or after what is said.

Corpora have few of these, but many of the form "She said that prices will fall".
"""

from dataclasses import replace
from random import Random

from srl_plugins.corpus import Argument, Frame, Sentence, Tree
from srl_plugins.corpus.editing import edited
from srl_plugins.corpus.formats.syntax_columns import tags

_SHARE_INSIDE = 0.7


def with_moved_speaker(sentence: Sentence) -> Sentence | None:
    """Such as "Prices, she said, will fall" or "Prices will fall, she said".

    It needs a UD tree, and a main verb with nothing but an ARG0 before it and a clause after it.
    For any other sentence the result is None.
    """
    tree, stop = sentence.tree, len(sentence.words) - 1
    frames = sentence.labelled_frames
    if tree is None or sentence.partial or sentence.words[stop] != ".":
        return None
    saying = next((frame for frame in frames if _reports(frame, tree, stop)), None)
    if saying is None or (bounds := _subject_bounds(saying, tree)) is None:
        return None
    start, split = bounds
    speaker, said = saying.arguments
    layout: list[int | str]
    arguments: tuple[Argument, ...]
    is_contracted = "'" in sentence.words[split].replace("’", "'")  # as in "it's"
    if not is_contracted and Random(" ".join(sentence.words)).random() < _SHARE_INSIDE:
        others = (span for frame in frames if frame is not saying for span in frame.pieces)
        if any(span.start < split < span.end for span in others):
            return None
        layout = [*range(start, split), ",", *range(said.start), ",", *range(split, stop + 1)]
        continued = Argument(split, stop, f"C-{said.role}")
        arguments = (speaker, Argument(start, split, said.role), continued)
    else:
        layout = [*range(start, stop), ",", *range(said.start), stop]
        arguments = (speaker, Argument(start, stop, said.role))
    moved = replace(saying, arguments=arguments, beliefs=None)
    frames = tuple(moved if frame is saying else frame for frame in frames)
    return edited(replace(sentence, words=_recased(sentence, start), frames=frames), layout)


def _reports(frame: Frame, tree: Tree, stop: int) -> bool:
    verb = frame.predicate
    spans = [(argument.start, argument.end, argument.role) for argument in frame.arguments]
    return not tree.heads[verb] and spans == [(0, verb, "ARG0"), (verb + 1, stop, "ARG1")]


def _subject_bounds(saying: Frame, tree: Tree) -> tuple[int, int] | None:
    """Where the clause's subject starts and ends, if it opens the clause and its verb follows."""

    def dependent(head: int, relation: str) -> int | None:
        arcs = enumerate(zip(tree.heads, tree.relations, strict=True))
        return next((i for i, (h, r) in arcs if h == head + 1 and r.startswith(relation)), None)

    if (clause := dependent(saying.predicate, "ccomp")) is None:
        return None
    if (subject := dependent(clause, "nsubj")) is None:
        return None
    words = [word for word in range(len(tree.heads)) if subject in tree.ancestors(word)]
    start = saying.predicate + 1
    start += dependent(clause, "mark") == start
    return (start, words[-1] + 1) if words[0] == start and words[-1] < clause else None


def _recased(sentence: Sentence, first: int) -> tuple[str, ...]:
    words, known = list(sentence.words), tags(sentence)
    if words[0] != "I" and not (known and (known[0] or "").startswith(("NNP", "PROPN"))):
        words[0] = words[0].lower()
    words[first] = words[first][:1].upper() + words[first][1:]
    return tuple(words)
