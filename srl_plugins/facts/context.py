"""One sentence as the rules read it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.formats.syntax_columns import word_class
from srl_plugins.corpus.sentence import Syntax
from srl_plugins.facts.grammar import Grammar

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl")
PROPER_NOUNS = ("NNP", "NNPS", "PROPN")

# The words from one position up to another.
Run = tuple[int, int]


class Context:
    """A sentence's words, frames and syntax. Without syntax, no word has a tag or a dependent.

    Attributes:
        words: in lower case, with straight apostrophes.
        vocabulary: the same words as a set, with which a rule sees at once that it cannot apply.
        frames: by the position of their predicates, in order.
    """

    def __init__(
        self, words: Sequence[str], frames: Sequence[Frame], syntax: Syntax | None, grammar: Grammar
    ) -> None:
        self.written, self.grammar, self.has_syntax = words, grammar, syntax is not None
        self.words = [word.lower().replace("’", "'") for word in words]
        self.vocabulary = frozenset(self.words)
        self.frames = {frame.predicate: frame for frame in frames}
        self._predicates = sorted(self.frames)
        blank = [""] * len(words)
        self.tags, self.heads, self.relations = syntax or Syntax(blank, range(len(words)), blank)
        self._dependents: list[list[int]] = [[] for _ in words]
        for word, head in enumerate(self.heads):
            if word != head:
                self._dependents[head].append(word)

    def dependents(self, head: int, *relations: str) -> list[int]:
        """The words that hang on `head`, by one of these Universal Dependencies `relations`."""
        below = self._dependents[head]
        if not (below and relations):
            return below
        return [word for word in below if self.relations[word] in relations]

    def phrase(self, head: int) -> Run:
        """The run of a word and all that hangs on it."""
        words = [head]
        for word in words:
            words += (dependent for dependent in self.dependents(word) if dependent != head)
        return min(words), max(words) + 1

    def clause_head(self, verb: int) -> int:
        """The word on which a verb's auxiliaries hang: itself, or a copula's complement."""
        return self.heads[verb] if self.relations[verb] == "cop" else verb

    def predicates_in(self, start: int, end: int) -> list[int]:
        predicates = self._predicates
        return predicates[bisect_left(predicates, start) : bisect_left(predicates, end)]

    def arguments(self) -> Iterator[tuple[Frame, Argument]]:
        return ((frame, a) for frame in self.frames.values() for a in frame.arguments)

    def is_clause(self, argument: Argument) -> bool:
        """Whether the argument states something, as against naming it."""
        if not self.has_syntax or argument.head is None:
            inside = self.predicates_in(argument.start, argument.end)
            return any(self.frames[word].pos in ("verb", None) for word in inside)
        return word_class(self.tags[argument.head]) == "verb" or any(
            argument.start <= word < argument.end
            for word in self.dependents(argument.head, "cop", *SUBJECTS)
        )


def is_numbered(role: str) -> bool:
    return "ARGM" not in role
