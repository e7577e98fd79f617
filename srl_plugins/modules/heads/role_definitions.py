"""Telling the role scorer what each numbered role means in the chosen roleset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.modules.heads.hashed_features import HashedFeatures, content_words
from srl_plugins.modules.losses import MASKED
from srl_plugins.structures.transfers import tensor_on

_NUMBERED = tuple(f"ARG{number}" for number in range(6))
_FEATURE_ROWS = 2048

Features = tuple[int, ...]
Rolesets = Sequence[str | None] | Tensor
"""N names, or outside training their places in the lexicon, from 1 and with 0 for any other."""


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
        # The vectors of the whole lexicon, so that a GPU need not tell the host what it has chosen.
        self._tables: dict[tuple[str, torch.device], Tensor] = {}
        self.register_load_state_dict_post_hook(_forget_tables)

    def train(self, mode: bool = True) -> "RoleDefinitions":
        self._tables.clear()
        return super().train(mode)

    def frame_vectors(self, rolesets: Rolesets) -> Tensor:
        """F: (N, 1, dim)."""
        return self._looked_up(self._frame_vectors, rolesets).unsqueeze(1)

    def forward(self, hidden: Tensor, rolesets: Rolesets) -> Tensor:
        """x, (N, K, dim) -> what is added to the scores, (N, K, roles)."""
        scores = (hidden.relu() @ self._looked_up(self._role_vectors, rolesets).mT).float()
        if self._defined_only and not self.training:
            scores = scores + MASKED * self._looked_up(self._undefined, rolesets).unsqueeze(1)
        return (scores @ self.uses).float()

    def _looked_up(
        self, make: Callable[[list[_Description]], Tensor], rolesets: Rolesets
    ) -> Tensor:
        if not isinstance(rolesets, Tensor):
            return make(list(map(self._describe, rolesets)))
        if (key := (make.__name__, rolesets.device)) not in self._tables:
            with torch.inference_mode(False), torch.no_grad():
                self._tables[key] = self._looked_up(make, [None, *self._lexicon.names])
        return self._tables[key][rolesets]

    def _frame_vectors(self, described: list[_Description]) -> Tensor:
        return self.frames([own.frame for own in described])

    def _role_vectors(self, described: list[_Description]) -> Tensor:
        vectors = self.roles([role for own in described for role in own.roles])
        return vectors.view(-1, len(_NUMBERED), vectors.size(1))

    def _undefined(self, described: list[_Description]) -> Tensor:
        flags = tensor_on(self.uses.device, [own.undefined for own in described], torch.float32)
        return flags.view(-1, len(_NUMBERED))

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


def _forget_tables(definitions: RoleDefinitions, _keys: object) -> None:
    definitions._tables.clear()
