"""Choosing each Spanish verb's roleset, in a corpus that names them as AnCora does."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from allennlp.data import Vocabulary
from more_itertools import map_reduce
from torch import Tensor

from srl_plugins.corpus import Sentence
from srl_plugins.lexicon.ancora_lexicon import AncoraLexicon
from srl_plugins.lexicon.frame_lexicon import Candidate
from srl_plugins.modules import namespaces
from srl_plugins.modules.heads.roleset_chooser import RolesetChooser, RolesetScores
from srl_plugins.structures.predicates import Predicates


@RolesetChooser.register("srl_ancora")
class AncoraChooser(RolesetChooser):
    """Chooses as `srl_corpus` does, among the rolesets of a Spanish verb's possible infinitives.

    It sees through clitics, and finds the other words of a roleset such as `llevar_a_cabo.a2`.
    """

    finds_companions = True

    def __init__(self, vocab: Vocabulary, input_dim: int, language: str, **kwargs: Any) -> None:
        super().__init__(vocab, input_dim, language, **kwargs)
        self._verbs = AncoraLexicon(namespaces.entries(vocab, namespaces.WORD_ROLESETS))

    def choose(
        self,
        states: Tensor,
        predicates: Predicates,
        sentences: Sequence[Sentence],
        word_classes: Tensor | None = None,
    ) -> RolesetScores:
        pairs = predicates.pairs()
        verbs = map_reduce(pairs, itemgetter(0), itemgetter(1))
        options = [
            self._verbs.likely_candidates(sentences[row].words, position, verbs[row])
            for row, position in pairs
        ]
        return self._scores(
            predicates.select(states),
            [[candidate.roleset for candidate in own] for own in options],
            [[candidate.companions for candidate in own] for own in options],
        )

    def candidates(self, words: Sequence[str], position: int) -> list[Candidate]:
        return self._verbs.candidates(words, position)
