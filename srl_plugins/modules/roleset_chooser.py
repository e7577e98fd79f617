"""Choosing each predicate's roleset."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from torch import Tensor, nn

from srl_plugins.modules import namespaces
from srl_plugins.modules.biaffine import LEAK
from srl_plugins.modules.losses import IGNORE, MASKED, mean_cross_entropy
from srl_plugins.text.lexicon import RolesetLexicon


@dataclass(frozen=True)
class RolesetScores:
    """Each of N predicates' candidates, with their (N, most candidates) scores."""

    candidates: list[list[str | None]]
    scores: Tensor

    def loss(self, gold: Sequence[str | None]) -> Tensor:
        targets = [
            options.index(roleset) if roleset and roleset in options else IGNORE
            for options, roleset in zip(self.candidates, gold, strict=True)
        ]
        return mean_cross_entropy(self.scores, self.scores.new_tensor(targets, dtype=torch.long))

    def best(self) -> list[str | None]:
        choices = self.scores.argmax(-1).tolist()
        return [options[choice] for options, choice in zip(self.candidates, choices, strict=True)]


class RolesetChooser(nn.Module, FromParams):
    """score(s) = leaky_relu(W h) . E[s] - log(rank of s), over a word's candidates s.

    E starts at zero, so the choice starts as the most frequent roleset. `detach` keeps this task's
    loss from the shared weights.
    """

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
        self._lexicon = RolesetLexicon(
            namespaces.entries(vocab, namespaces.WORD_ROLESETS), language
        )
        self._ids: dict[str | None, int] = {r: i + 1 for i, r in enumerate(self._lexicon.rolesets)}
        self.projection = nn.Sequential(nn.Linear(input_dim, hidden_dim), nn.LeakyReLU(LEAK))
        self.rolesets = nn.Embedding(len(self._ids) + 1, hidden_dim, padding_idx=0)
        nn.init.zeros_(self.rolesets.weight)

    def forward(self, states: Tensor, words: Sequence[str]) -> RolesetScores:
        """The predicates' (N, input_dim) states, and their words."""
        candidates = [self._candidates(word) for word in words]
        width = max(map(len, candidates), default=1)
        rows = [[self._ids.get(c, 0) for c in row] + [0] * (width - len(row)) for row in candidates]
        ids = torch.tensor(rows, dtype=torch.long, device=states.device).view(-1, width)
        ranks = torch.arange(1, width + 1, device=states.device)

        hidden = self.projection(states.detach() if self.detached else states)
        scores = (self.rolesets(ids) * hidden.unsqueeze(1)).sum(-1).float() - ranks.log()
        return RolesetScores(candidates, scores.masked_fill((ids == 0) & (ranks > 1), MASKED))

    def _candidates(self, word: str) -> list[str | None]:
        if not self._ids:  # the corpus has no senses
            return [None]
        return [*self._lexicon.candidates(word)] or [self._lexicon.guess(word)]
