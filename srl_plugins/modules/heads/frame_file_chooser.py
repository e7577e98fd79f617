"""Choosing each predicate's roleset among those that a corpus's frame files allow."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Optional

import numpy
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn
from torch.nn.functional import pad

from srl_plugins.archive.guard import check_access
from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.formats.frame_files import read_frame_files
from srl_plugins.lexicon.frame_lexicon import Candidate, FrameLexicon
from srl_plugins.lexicon.roleset_candidates import RolesetCandidates
from srl_plugins.lexicon.word_forms import WORD_CLASSES
from srl_plugins.modules.heads.hashed_features import HashedFeatures, bags, content_words
from srl_plugins.modules.heads.roleset_chooser import RolesetChooser, RolesetScores
from srl_plugins.modules.losses import MASKED
from srl_plugins.modules.options import LEAK
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.transfers import to_device

_FILE = "lexicon.json"
_FEATURE_ROWS = 4096
_GAPS = 6
# Keeps an alias of another part of speech possible, since taggers and annotators disagree.
_OTHER_CLASS = 0.003


@RolesetChooser.register("srl_frame_files")
class FrameFileChooser(RolesetChooser):
    """Chooses among the rolesets that frame files, or the training corpus, list for a word.

    score(s) = q . (E[s] + D(s)) + c(s) + log P(the class of s's alias) - log(rank of s)

    q = leaky_relu(W h) is the predicate's vector. D(s) is the mean vector of the words of s's
    definition and roles, and of its VerbNet classes, so a roleset that training never saw has a
    score too. c(s) judges the particle of a phrasal roleset, from that word's state and distance.
    P is the tagger's. The rank is left out for a frame file's example, since examples show all
    rolesets about equally often.

    Args:
        frame_files: a folder or glob of XML files. Their lexicon is stored in the archive.
    """

    lexicon: FrameLexicon
    finds_companions = True

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        language: str,
        frame_files: str,
        serialization_dir: Optional[str] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, input_dim, language, **kwargs)

        def store(folder: Path) -> None:
            check_access(frame_files)
            try:
                rolesets = [roleset for roleset, _ in read_frame_files(frame_files)]
            except CorpusError as error:
                raise ConfigurationError(str(error)) from error
            FrameLexicon.build(rolesets, language).save(folder / _FILE)

        with stored_files(serialization_dir, asset_name("lexicon", frame_files), store) as folder:
            self.lexicon = FrameLexicon.load(folder / _FILE)
        self._finder = RolesetCandidates(self.lexicon, self._lexicon)
        self._framed_ids = {name: row for row, name in enumerate(self.lexicon.names, start=1)}
        self._features: dict[str, tuple[int, ...]] = {}

        dim = self.rolesets.embedding_dim
        self.framed_rolesets = nn.Embedding(len(self._framed_ids) + 1, dim, padding_idx=0)
        self.definitions = HashedFeatures(_FEATURE_ROWS, dim)
        self.particle_input = nn.Linear(input_dim, dim)
        self.particle_gaps = nn.Embedding(_GAPS, dim)
        self.particle_top = nn.Linear(dim, 1)
        for layer in (self.framed_rolesets, self.particle_gaps, self.particle_top):
            nn.init.zeros_(layer.weight)

    def choose(
        self,
        states: Tensor,
        predicates: Predicates,
        sentences: Sequence[Sentence],
        word_classes: Tensor | None = None,
    ) -> RolesetScores:
        pairs = predicates.pairs()
        options = [self._finder(sentences[row].words, position) for row, position in pairs]
        examples = {
            (row, frame.predicate)
            for row, sentence in enumerate(sentences)
            for frame in sentence.labelled_frames
            if frame.is_example and self.training
        }
        # One row for each candidate of each predicate.
        flat = [candidate for own in options for candidate in own]
        table = [
            (owner, place, 1 if pair in examples else rank, *self._row(candidate, *pair))
            for owner, (pair, own) in enumerate(zip(pairs, options, strict=True))
            for place, (candidate, rank) in enumerate(zip(own, _ranks(own), strict=True))
        ]
        columns, *definitions = to_device(
            states.device,
            torch.from_numpy(numpy.array(table, numpy.int64)).view(-1, 8 + len(WORD_CLASSES)),
            *bags([self._definition(own.roleset) for own in flat]),
        )
        owner, place, rank, seen, framed, row, particle, gap = columns[:, :8].T

        states = states.detach() if self.detached else states
        queries = self.projection(predicates.select(states))[owner]
        vectors = self.rolesets(seen) + self.framed_rolesets(framed)
        vectors = vectors + self.definitions.means(*definitions)
        hidden = self.particle_input(states[row, particle]) + self.particle_gaps(gap) + queries
        of_particle = self.particle_top(nn.functional.leaky_relu(hidden, LEAK)).squeeze(-1)
        scores = (queries * vectors).sum(-1).float() + of_particle * (gap > 0) - rank.log()
        if word_classes is not None:
            likelihood = (word_classes.detach()[owner] * columns[:, 8:]).sum(-1)
            scores = scores + (likelihood + _OTHER_CLASS).log()

        width = max(map(len, options), default=1)
        padded = pad(scores.new_empty(len(options), 0), (0, width), value=MASKED)
        return RolesetScores(
            [[candidate.roleset for candidate in own] for own in options],
            padded.index_put((owner, place), scores),
            [[candidate.companions for candidate in own] for own in options],
            framed.new_zeros(padded.shape).index_put_((owner, place), framed),
        )

    def candidates(self, words: Sequence[str], position: int) -> list[Candidate]:
        return self._finder(words, position)

    def knows(self, roleset: str | None) -> bool:
        return roleset in self.lexicon or roleset in self._ids

    def _row(self, candidate: Candidate, row: int, position: int) -> tuple[int, ...]:
        """Its ids, where its particle is and how far (0 for none), and its word classes."""
        name, particle = candidate.roleset, (*candidate.companions, position)[0]
        gap = min(abs(particle - position), _GAPS - 1)
        ids = self._ids.get(name, 0), self._framed_ids.get(name, 0)
        return *ids, row, particle, gap, *_class_flags(candidate.classes)

    def _definition(self, name: str) -> tuple[int, ...]:
        if name not in self._features and (roleset := self.lexicon.get(name)):
            roles = roleset.roles.items()
            self._features[name] = self.definitions.ids(
                [
                    *content_words(" ".join([roleset.meaning, *(r.meaning for _, r in roles)])),
                    *(f"{label} {role.function}" for label, role in roles),
                    *(f"class {own}" for own in roleset.classes),
                    f"sense {name.rpartition('.')[2]}",
                ]
            )
        return self._features.get(name, ())


@cache
def _class_flags(classes: frozenset[str]) -> tuple[bool, ...]:
    return tuple(own in classes for own in WORD_CLASSES)


def _ranks(candidates: Sequence[Candidate]) -> list[int]:
    """From 1, among the candidates with the same particle."""
    counts: dict[tuple[int, ...], int] = {}
    ranks = []
    for candidate in candidates:
        counts[candidate.companions] = counts.get(candidate.companions, 0) + 1
        ranks.append(counts[candidate.companions])
    return ranks
