"""How often each lemma has each role in the training corpus, as a factor of the role scores."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Optional

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from srl_plugins.archive.guard import check_access
from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.corpus import Sentence, read_corpus
from srl_plugins.corpus.roles import CORE_ROLES
from srl_plugins.lexicon.rolesets import split_roleset
from srl_plugins.structures.transfers import tensor_on

_FILE = "counts.json"
_FRAMES = ""  # the key under which a lemma's frames are counted


class RolePrior(nn.Module, FromParams):
    """Favours the numbered roles that a predicate's lemma has in the corpus, in prediction only.

    Adds weight * log((seen + smoothing) / (expected + smoothing)) to a numbered role's score.
    `seen` counts the role in the lemma's frames, and `expected` in as many average frames.

    A small encoder sees each inflected form anew, and without frame files nothing else tells it
    which roles a verb takes. An unseen lemma or role adds nothing.

    Args:
        corpus: the training set. Its counts are stored in the archive.
        weight: of the logarithm.
        smoothing: is added to both counts.
        limit: the most that is added or taken away, so that fine-tuning can overrule the corpus.
    """

    def __init__(
        self,
        roles: list[str],
        corpus: str,
        weight: float = 1.5,
        smoothing: float = 0.1,
        limit: float = 3.0,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__()
        if min(smoothing, limit) <= 0:
            raise ConfigurationError("smoothing and limit must be positive.")

        def store(folder: Path) -> None:
            check_access(corpus)
            (folder / _FILE).write_text(json.dumps(_role_counts(read_corpus(corpus))), "utf-8")

        with stored_files(serialization_dir, asset_name("role-counts", corpus), store) as folder:
            lemmas = json.loads((folder / _FILE).read_text("utf-8"))
        self._rows = {lemma: row for row, lemma in enumerate(lemmas, start=1)}
        counts: list[dict[str, int]] = [{}, *lemmas.values()]
        table = [[own.get(key, 0) for key in (_FRAMES, *roles)] for own in counts]
        frames, seen = torch.tensor(table, dtype=torch.float32).tensor_split([1], dim=1)
        expected = frames * seen.sum(0) / frames.sum().clamp(min=1)
        terms = weight * ((seen + smoothing) / (expected + smoothing)).log()
        self.terms: Tensor
        self.register_buffer("terms", terms.clamp(-limit, limit), persistent=False)

    def forward(self, rolesets: Sequence[str | None]) -> Tensor:
        """N rolesets -> (N, 1, roles)."""
        rows = [self._rows.get(_lemma(name), 0) for name in rolesets]
        return self.terms[tensor_on(self.terms.device, rows)].unsqueeze(1)


def _role_counts(sentences: Iterable[Sentence]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for frame in (frame for sentence in sentences for frame in sentence.labelled_frames):
        if frame.roleset:
            numbered = (own.role for own in frame.arguments if own.role in CORE_ROLES)
            counts[_lemma(frame.roleset)].update([_FRAMES, *numbered])
    return counts


def _lemma(roleset: str | None) -> str:
    return split_roleset(roleset or "")[0]
