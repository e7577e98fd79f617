"""Fitting sentences to another format, and saying what they lose there."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from srl_plugins.corpus.files import CorpusError, StrPath, split_blocks
from srl_plugins.corpus.formats import conll2005, predictions
from srl_plugins.corpus.formats.detection import DEPENDENCY_FORMATS, FORMATS, write_corpus
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Tree

TARGETS = (
    *("conll2009", "universal_propositions", "universal_propositions_flagged"),
    *("conll2005", "words_props", "props", "conll2012", "propbank_conll", "jsonlines"),
    "annotations",
)


def convert(
    sentences: Iterable[Sentence],
    path: StrPath,
    target: str,
    treebank: Iterable[Sentence] | None = None,
) -> dict[str, int]:
    """Writes the sentences, and returns how many suffered each kind of loss.

    Losses are found by reading each sentence back. With a `treebank` that holds the same words,
    sentences get its trees, and for a dependency format their spans become head words.
    """
    trees = None if treebank is None else {sentence.words: sentence for sentence in treebank}
    losses: Counter[str] = Counter()
    kept = []
    for sentence in sentences:
        if not sentence.words:
            losses["are empty, and are left out"] += 1
        elif sentence.frames is None and target not in ("universal_propositions", "jsonlines"):
            losses["are not annotated, and are left out"] += 1
        else:
            kept.append(_fitted(sentence, target, trees))
            losses.update(_losses(sentence, _read_back(kept[-1], target), target))
    if not kept:
        raise CorpusError("The input has no annotated sentence to write.")
    write_corpus(path, kept, target)
    return dict(losses)


def head_word(tree: Tree, start: int, end: int) -> int:
    """The word of a span that dominates most of it; of equals, the first."""
    span = range(start, end)
    tops = Counter([w for w in tree.ancestors(word) if w in span][-1] for word in span)
    return max(sorted(tops), key=tops.__getitem__)


def _fitted(
    sentence: Sentence, target: str, trees: dict[tuple[str, ...], Sentence] | None
) -> Sentence:
    if target not in DEPENDENCY_FORMATS:
        return sentence
    if trees is not None:
        if sentence.words not in trees:
            raise CorpusError(f"{sentence.source}: no tree has this sentence's words.")
        sentence = replace(sentence, tree=trees[sentence.words].checked_tree(), source=None)
    return on_head_words(sentence)


def on_head_words(sentence: Sentence) -> Sentence:
    """With each span reduced to its head in the sentence's tree."""
    if sentence.frames is None:
        return sentence
    return replace(sentence, frames=tuple(_on_heads(f, sentence) for f in sentence.frames))


def _on_heads(frame: Frame, sentence: Sentence) -> Frame:
    pieces = []
    for piece in frame.pieces:
        word = piece.start
        if piece.role == "V" and piece.start <= frame.predicate < piece.end:
            word = frame.predicate
        elif piece.end - piece.start > 1:
            if sentence.tree is None:
                raise CorpusError(
                    f"{sentence.source}: this format holds head words, not spans. "
                    "Give dependency trees for the sentences (--trees)."
                )
            word = head_word(sentence.checked_tree(), piece.start, piece.end)
        pieces.append(Argument(word, word + 1, piece.role))
    return Frame.of_pieces(frame.predicate, pieces, frame.roleset, frame.lemma)


def _read_back(sentence: Sentence, target: str) -> Sentence:
    try:
        (block,) = split_blocks(FORMATS[target].render(sentence), "the output")
        (copy,) = FORMATS[target].parse(block)
    except CorpusError as error:
        raise CorpusError(f"{sentence.source}: cannot be written as {target}: {error}") from None
    return copy


def _losses(original: Sentence, copy: Sentence, target: str) -> Iterator[str]:
    frames: Sequence[tuple[Frame, Frame]] = list(
        zip(original.frames or (), copy.frames or (), strict=True)
    )
    if original.words != copy.words:
        yield (
            "lose their words" if target == conll2005.PROPS.NAME else "have blanks in words changed"
        )
    if original.tree and not copy.tree:
        yield "lose their dependency tree"
    if original.outside_tree not in (None, original.tree, copy.outside_tree):
        yield "lose the tree in their P-columns"
    if any(old.arguments != new.arguments for old, new in frames):
        wide = any(a.end - a.start > 1 for old, _ in frames for a in old.arguments)
        to_heads = wide and target in DEPENDENCY_FORMATS
        yield "have spans reduced to head words" if to_heads else "have roles changed"
    if any(old.roleset and old.roleset != new.roleset for old, new in frames):
        yield "lose rolesets"
    if any(new.roleset and not old.roleset for old, new in frames):
        yield "get the sense 01 for predicates that had none"
    if any(old.verb_pieces and _verb(old) != _verb(new) for old, new in frames):
        yield "lose the other words of a phrasal verb"
    if copy.labelled and not original.labelled:
        yield "mark predicates only, and now seem to have no arguments"
    origin = original.source.format if original.source else target
    if origin in DEPENDENCY_FORMATS and target not in DEPENDENCY_FORMATS:
        yield "have head words written as spans of one word"
    if origin == predictions.NAME:
        yield "lose their scores, ids and character offsets"
    elif origin not in (target, "props", "words_props", "jsonlines"):
        yield "lose their other columns, such as lemmas and tags"


def _verb(frame: Frame) -> list[Argument]:
    return replace(frame, arguments=()).pieces
