"""Telling the role scorer what each numbered role means in the chosen roleset."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from srl_plugins.modules.heads.hashed_features import HashedFeatures, content_words
from srl_plugins.modules.losses import MASKED
from srl_plugins.text.frame_lexicon import FrameLexicon

_NUMBERED = tuple(f"ARG{number}" for number in range(6))
_FEATURE_ROWS = 2048

Features = tuple[int, ...]


@dataclass(frozen=True)
class _Description:
    frame: Features
    roles: tuple[Features, ...]
    undefined: tuple[bool, ...]


class RoleDefinitions(nn.Module, FromParams):
    """Tells the role scorer what each numbered role means in the chosen roleset.

    Adds F(s) to the role scorer's first layer x, and relu(x) . R(s, n) to the score of ARGn.

    `ARG2` is a buyer in one roleset and an instrument in another. R(s, n) is the mean vector of
    that role's function tag, VerbNet role and description in roleset s, and F(s) that of all its
    roles' tags. What is learnt of one verb's instrument thus carries over to verbs never seen.

    Args:
        defined_only: prediction never gives a numbered role that the roleset does not define.
    """

    def __init__(
        self, lexicon: FrameLexicon, roles: list[str], dim: int, defined_only: bool = False
    ) -> None:
        super().__init__()
        self._lexicon, self._defined_only = lexicon, defined_only
        self._descriptions: dict[str | None, _Description] = {}
        self.frames = HashedFeatures(_FEATURE_ROWS // 4, dim)
        self.roles = HashedFeatures(_FEATURE_ROWS, dim)
        # `R-ARG2` and `C-ARG2` share the definition of `ARG2`.
        uses = [[float(role.endswith(numbered)) for role in roles] for numbered in _NUMBERED]
        self.uses: Tensor
        self.register_buffer("uses", torch.tensor(uses), persistent=False)

    def frame_vectors(self, rolesets: Sequence[str | None]) -> Tensor:
        """F: (N, 1, dim)."""
        return self.frames([self._describe(name).frame for name in rolesets]).unsqueeze(1)

    def forward(self, hidden: Tensor, rolesets: Sequence[str | None]) -> Tensor:
        """x, (N, K, dim) -> what is added to the scores, (N, K, roles)."""
        described = list(map(self._describe, rolesets))
        vectors = self.roles([role for own in described for role in own.roles])
        scores = hidden.relu() @ vectors.view(-1, len(_NUMBERED), hidden.size(-1)).mT
        scores = scores.float()
        if self._defined_only and not self.training:
            undefined = scores.new_tensor([own.undefined for own in described])
            scores = scores + MASKED * undefined.view(-1, 1, len(_NUMBERED))
        return (scores @ self.uses).float()

    def _describe(self, name: str | None) -> _Description:
        key = name if name in self._lexicon else None
        if key not in self._descriptions:
            self._descriptions[key] = self._description(key)
        return self._descriptions[key]

    def _description(self, name: str | None) -> _Description:
        if (roleset := self._lexicon.get(name)) is None:
            return _Description((), ((),) * len(_NUMBERED), (False,) * len(_NUMBERED))
        of_frame, of_roles = [], []
        for label in _NUMBERED:
            features = [f"{label} undefined"]
            if role := roleset.roles.get(label):
                features = [f"{label} {role.function}", f"{label} is {role.thematic}"]
                of_frame += features
                features += [f"tag {role.function}", f"is {role.thematic}"]
                features += content_words(role.meaning)
            elif label in _NUMBERED[:3]:
                of_frame += features
            of_roles.append(self.roles.ids(features))
        undefined = tuple(label not in roleset.roles for label in _NUMBERED)
        return _Description(self.frames.ids(of_frame), tuple(of_roles), undefined)
