"""Sentences and their annotation. Word positions count from 0, and ends are exclusive."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from more_itertools import consecutive_groups

from srl_plugins.corpus.files import CorpusError
from srl_plugins.corpus.roles import VERB_ROLES

# Of a sentence that a model is to read. Its memory grows with the square of the length.
MAX_WORDS = 1_000


@dataclass(frozen=True, slots=True, order=True)
class Argument:
    """A span of words with its role. A dependency argument is one word wide.

    `head` is the position of the span's main word, if a model has chosen one. `meaning`, here and
    in a frame, is in plain words.
    """

    start: int
    end: int
    role: str
    score: float = field(default=1.0, compare=False)
    head: int | None = field(default=None, compare=False)
    meaning: str | None = field(default=None, compare=False)


class _Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def spans_overlap(first: _Span, second: _Span) -> bool:
    """Whether two spans, such as arguments, share a word."""
    return first.start < second.end and second.start < first.end


@dataclass(frozen=True, slots=True)
class Beliefs:
    """What a teacher thinks likely of a predicate, with probabilities. The spans may overlap."""

    arguments: tuple[Argument, ...] = ()
    rolesets: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate and its arguments, which are in word order.

    `verb_pieces` (the `V` and `C-V` spans) and `lemma` are kept for writers; no score counts them.
    `pos` is a model's word class for the predicate: `verb`, `noun` or `adjective`. Likewise
    `form` is `active`, `passive` or `auxiliary`, and `roleset_known` is false for a guessed name.
    A frame that `is_example` was picked to show its roleset, and says nothing of how common it is.
    `factual_score` is the probability that the event happened, according to the author.
    """

    predicate: int
    arguments: tuple[Argument, ...] = ()
    roleset: str | None = None
    lemma: str | None = field(default=None, compare=False)
    verb_pieces: tuple[Argument, ...] = field(default=(), compare=False)
    score: float = field(default=1.0, compare=False)
    pos: str | None = field(default=None, compare=False)
    roleset_score: float | None = field(default=None, compare=False)
    roleset_known: bool | None = field(default=None, compare=False)
    form: str | None = field(default=None, compare=False)
    is_example: bool = field(default=False, compare=False)
    beliefs: Beliefs | None = field(default=None, compare=False, repr=False)
    meaning: str | None = field(default=None, compare=False)
    factual_score: float | None = field(default=None, compare=False)

    @classmethod
    def of_pieces(
        cls,
        predicate: int,
        pieces: Iterable[Argument],
        roleset: str | None = None,
        lemma: str | None = None,
    ) -> "Frame":
        """From arguments and verb pieces together, in any order. Repeated ones count once."""
        arguments: list[Argument] = []
        verb: list[Argument] = []
        for _, piece in sorted({(p.start, p.end, p.role): p for p in pieces}.items()):
            (verb if piece.role in VERB_ROLES else arguments).append(piece)
        return cls(predicate, tuple(arguments), roleset, lemma, tuple(verb))

    @property
    def pieces(self) -> list[Argument]:
        """The arguments and the verb, which is the predicate's own word unless more is known."""
        verb = self.verb_pieces or (Argument(self.predicate, self.predicate + 1, "V"),)
        return sorted([*verb, *self.arguments])


def verb_pieces(predicate: int, others: Sequence[int]) -> tuple[Argument, ...]:
    """`V` for the run of words with the predicate, and `C-V` for the rest; none without others."""
    runs = map(list, consecutive_groups(sorted({predicate, *others}))) if others else ()
    return tuple(Argument(run[0], run[-1] + 1, "V" if predicate in run else "C-V") for run in runs)


def span_labels(frame: Frame) -> dict[tuple[int, int], str]:
    """A class label for each argument's span. Two roles on a span make one label, `A|B`."""
    roles = defaultdict(list)
    for argument in frame.arguments:
        roles[argument.start, argument.end].append(argument.role)
    return {span: "|".join(sorted(names)) for span, names in roles.items()}


def label_arguments(start: int, end: int, label: str, score: float) -> list[Argument]:
    """The inverse of `span_labels`, for one span."""
    return [Argument(start, end, role, score) for role in label.split("|")]


@dataclass(frozen=True, slots=True)
class Tree:
    """A dependency parse. As in the file formats, heads count from 1, and 0 marks a root.

    A parser adds the probability of each word's arc.
    """

    heads: tuple[int, ...]
    relations: tuple[str, ...]
    probabilities: tuple[float, ...] = field(default=(), compare=False)

    def ancestors(self, word: int) -> list[int]:
        """The positions of a word, its head, and so on to a root. The tree must have no cycle."""
        line = [word]
        while head := self.heads[line[-1]]:
            line.append(head - 1)
        return line

    def hop_pattern(self, source: int, target: int) -> tuple[int, int] | None:
        """The steps up from `source` and then down to `target`; None under different roots."""
        ups = {word: steps for steps, word in enumerate(self.ancestors(source))}
        line = enumerate(self.ancestors(target))
        return next(((ups[top], down) for down, top in line if top in ups), None)

    def word_on_cycle(self) -> int | None:
        """The position of a word that is its own ancestor, if there is one."""
        first_visited_from = [0] * (len(self.heads) + 1)
        for start in range(1, len(self.heads) + 1):
            word = start
            while word and not first_visited_from[word]:
                first_visited_from[word] = start
                word = self.heads[word - 1]
            if word and first_visited_from[word] == start:
                return word - 1
        return None


class Syntax(NamedTuple):
    """A model's likeliest tag, head and relation for each word on its own.

    A head is a word's position, and a root is its own head. Unlike a `Tree`, it may have cycles.
    """

    tags: Sequence[str]
    heads: Sequence[int]
    relations: Sequence[str]


@dataclass(frozen=True, slots=True)
class Source:
    """Where a sentence was read, and what a writer needs to restore the columns that we skip."""

    format: str
    path: str
    line: int
    lines: tuple[str, ...] = ()
    short_roles: bool | None = None  # None if the sentence has no PropBank role to tell by
    part: int = 0  # tells apart the sentences that start on one line

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}"


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words with whatever is known about them.

    `frames` is None when the predicates are unknown. Otherwise it is in word order, and `labelled`
    tells whether it has the arguments too, or only marks the predicates. `outside_tree` is another
    system's parse, such as the P-columns of CoNLL-2009, and `outside_frames` are another system's
    predicates and rolesets. In a `partial` sentence, words without a frame may be predicates too.
    `tags` are parts of speech that no column of the `source` holds. In a `rated` sentence, every
    predicate whose factuality can be judged has a `factual_score`.
    """

    words: tuple[str, ...]
    frames: tuple[Frame, ...] | None = None
    labelled: bool = False
    tree: Tree | None = None
    outside_tree: Tree | None = field(default=None, compare=False)
    source: Source | None = field(default=None, compare=False, repr=False)
    outside_frames: tuple[Frame, ...] | None = field(default=None, compare=False)
    tags: tuple[str | None, ...] = field(default=(), compare=False)
    partial: bool = False
    rated: bool = field(default=False, compare=False)
    syntax: Syntax | None = field(default=None, compare=False, repr=False)

    @property
    def predicates(self) -> list[int]:
        return [frame.predicate for frame in self.frames or ()]

    def checked_tree(self) -> Tree:
        where = self.source or " ".join(self.words)
        if self.tree is None:
            raise CorpusError(f"{where}: the sentence has no dependency tree.")
        if (word := self.tree.word_on_cycle()) is not None:
            raise CorpusError(
                f"{where}: in the sentence that starts here, the heads form a cycle through "
                f"word {word + 1}, {self.words[word]!r}. Every word must lead to a root."
            )
        return self.tree

    @property
    def labelled_frames(self) -> tuple[Frame, ...]:
        return (self.frames or ()) if self.labelled else ()
