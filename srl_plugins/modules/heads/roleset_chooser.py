"""Choosing each predicate's roleset."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from allennlp.common import Registrable
from allennlp.data import Vocabulary
from torch import Tensor, nn

from srl_plugins.corpus import Frame, Sentence
from srl_plugins.lexicon.corpus_lexicon import RolesetLexicon
from srl_plugins.lexicon.frame_lexicon import Candidate, FrameLexicon
from srl_plugins.modules import namespaces
from srl_plugins.modules.losses import IGNORE, MASKED, mean_cross_entropy
from srl_plugins.modules.options import LEAK
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import fetch_later, tensor_on, to_host


@dataclass(frozen=True)
class RolesetScores:
    """Each of N predicates' candidates, with their (N, most candidates) scores.

    `companions` has each candidate's other words, such as a particle, if the chooser knows them.
    `lexicon_rows`, shaped like the scores, has their places in its lexicon, from 1; 0 for others.
    """

    candidates: list[list[str | None]]
    scores: Tensor
    companions: list[list[tuple[int, ...]]] | None = None
    lexicon_rows: Tensor | None = None
    _shares: Tensor = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_shares", self.scores.detach().softmax(-1))
        fetch_later(self._shares)

    def loss(self, gold: Sequence[str | None]) -> Tensor:
        targets = [
            options.index(roleset) if roleset and roleset in options else IGNORE
            for options, roleset in zip(self.candidates, gold, strict=True)
        ]
        return mean_cross_entropy(self.scores, tensor_on(self.scores.device, targets))

    def loss_of_frames(self, gold: Sequence[Frame | None]) -> Tensor:
        """The same, but against a frame's `beliefs` where it has any."""
        if not any(frame and frame.beliefs for frame in gold):
            return self.loss([frame.roleset if frame else None for frame in gold])
        rows = []
        for options, frame in zip(self.candidates, gold, strict=True):
            shares = _shares(frame)
            padding = [0.0] * (self.scores.size(1) - len(options))
            rows.append([shares.get(name, 0.0) for name in options] + padding)
        targets = tensor_on(self.scores.device, rows, self.scores.dtype)
        return -(targets * self.scores.log_softmax(-1)).sum() / targets.sum().clamp(min=1)

    def best(self) -> list[str | None]:
        return [choice.roleset for choice in self.choices()]

    def choices(self) -> list["Choice"]:
        shares, places = (part.tolist() for part in to_host(self._shares)[0].max(-1))
        return [
            Choice(options[place], share, self.companions[row][place] if self.companions else ())
            for row, (options, share, place) in enumerate(
                zip(self.candidates, shares, places, strict=True)
            )
        ]

    def best_lexicon_rows(self) -> Tensor | None:
        """(N,): the `lexicon_rows` of the `choices`, without a wait for the device."""
        if self.lexicon_rows is None:
            return None
        return self.lexicon_rows.gather(1, self._shares.argmax(-1, keepdim=True)).squeeze(1)

    def companions_of(self, index: int, roleset: str) -> tuple[int, ...]:
        own = self.companions[index] if self.companions else ()
        return dict(zip(self.candidates[index], own, strict=False)).get(roleset, ())

    def beliefs(self, least: float) -> list[tuple[tuple[str, float], ...]]:
        """Each predicate's rolesets of that probability or more."""
        rows = zip(self.candidates, to_host(self._shares)[0].tolist(), strict=True)
        return [
            tuple((name, p) for name, p in zip(names, shares, strict=False) if name and p >= least)
            for names, shares in rows
        ]


def _shares(frame: Frame | None) -> dict[str | None, float]:
    if frame is None:
        return {}
    return dict(frame.beliefs.rolesets) if frame.beliefs else {frame.roleset: 1.0}


class Choice(NamedTuple):
    roleset: str | None
    probability: float
    companions: tuple[int, ...]


class RolesetChooser(nn.Module, Registrable):
    """Chooses among the rolesets that the training corpus shows for a word.

    score(s) = leaky_relu(W h) . E[s] - log(rank of s), over a word's candidates s.

    E starts at zero, so the choice starts as the most frequent roleset.

    Args:
        hidden_dim: the size of E[s].
        detach: keeps this task's loss from the shared weights.
    """

    default_implementation = "srl_corpus"
    lexicon: FrameLexicon | None = None
    # Whether a roleset can bring other words of the sentence, such as a particle.
    finds_companions = False

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        language: str,
        hidden_dim: int = 128,
        detach: bool = False,
    ) -> None:
        super().__init__()
        self.detached = detach
        entries = namespaces.entries(vocab, namespaces.WORD_ROLESETS)
        self._lexicon = RolesetLexicon(entries, language)
        self._ids: dict[str | None, int] = {r: i + 1 for i, r in enumerate(self._lexicon.rolesets)}
        self.projection = nn.Sequential(nn.Linear(input_dim, hidden_dim), nn.LeakyReLU(LEAK))
        self.rolesets = nn.Embedding(len(self._ids) + 1, hidden_dim, padding_idx=0)
        nn.init.zeros_(self.rolesets.weight)

    def forward(self, states: Tensor, words: Sequence[str]) -> RolesetScores:
        """The predicates' (N, input_dim) states, and their words."""
        return self._scores(states, [self._candidates(word) for word in words])

    def _scores(
        self,
        states: Tensor,
        candidates: list[list[str | None]],
        companions: list[list[tuple[int, ...]]] | None = None,
    ) -> RolesetScores:
        width = max(map(len, candidates), default=1)
        rows = [[self._ids.get(c, 0) for c in row] + [0] * (width - len(row)) for row in candidates]
        ids = tensor_on(states.device, rows).view(-1, width)
        ranks = torch.arange(1, width + 1, device=states.device)

        hidden = self.projection(states.detach() if self.detached else states)
        scores = (self.rolesets(ids) * hidden.unsqueeze(1)).sum(-1).float() - ranks.log()
        scores = scores.masked_fill((ids == 0) & (ranks > 1), MASKED)
        return RolesetScores(candidates, scores, companions)

    def choose(
        self,
        states: Tensor,
        predicates: Predicates,
        sentences: Sequence[Sentence],
        word_classes: Tensor | None = None,
    ) -> RolesetScores:
        """Takes (batch, words, input_dim), and a tagger's (N, classes) probabilities if any."""
        words = [sentences[row].words[position] for row, position in predicates.pairs()]
        return self(predicates.select(states), words)

    def candidates(self, words: Sequence[str], position: int) -> list[Candidate]:
        """The rolesets that it would choose among for a word."""
        return [Candidate(name) for name in self._candidates(words[position]) if name]

    def knows(self, roleset: str | None) -> bool | None:
        """Whether the roleset exists. Only frame files can tell."""
        return None

    def _candidates(self, word: str) -> list[str | None]:
        if not self._ids:  # the corpus has no senses
            return [None]
        return [*self._lexicon.candidates(word)] or [self._lexicon.guess(word)]


RolesetChooser.register("srl_corpus")(RolesetChooser)
