"""Several models' frames as one, from the mean of their probabilities."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.models import Model

from srl_plugins.archive.model import ArchivedModel
from srl_plugins.archive.packing import stored_files
from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.roles import CORE_ROLES
from srl_plugins.corpus.sentence import Beliefs, label_arguments, spans_overlap
from srl_plugins.models.base import Batch
from srl_plugins.models.held import HeldModel
from srl_plugins.models.srl import SrlModel
from srl_plugins.structures.span_decoding import Candidate, best_spans

PARTNERS_ASSET = "partners"

_LEAST_NULL_SHARE = 1e-4


def partner_file(folder: Path, number: int) -> Path:
    return folder / f"{number}.tar.gz"


@Model.register("srl_ensemble")
class Ensemble(ArchivedModel):
    """Several trained models that vote on each frame. `allennlp srl-ensemble` writes its config.

    What is built is the first model, which takes all other keys. Its partners label the predicates
    that it was given or has found, and need not share its encoder, vocabulary or method.

    Args:
        leader: the first model's type.
        weights: of the first model and then of its partners.
    """

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> Model:  # type: ignore[override]
        weights = params.pop("weights")
        if len(weights) < 2 or not all(0 < weight < math.inf for weight in weights):
            raise ConfigurationError("An ensemble needs two or more weights, all above 0.")
        with stored_files(extras.get("serialization_dir"), PARTNERS_ASSET, _no_partners) as folder:
            partners = [HeldModel(partner_file(folder, n)) for n in range(1, len(weights))]
        params["type"] = params.pop("leader")
        for key in ("constructor_to_call", "constructor_to_inspect"):
            extras.pop(key, None)
        leader = Model.from_params(params, **extras)
        assert isinstance(leader, SrlModel)
        shares = [weight / sum(weights) for weight in weights]
        leader.held_models += partners
        leader.vote = partial(_vote, partners, shares, leader.unique_core_roles)
        return leader


def _vote(
    partners: Sequence[HeldModel], shares: Sequence[float], unique_core_roles: bool, batch: Batch
) -> list[Sentence]:
    """The batch's predictions, which must have beliefs, after the partners' vote."""
    asked = [
        replace(sentence, frames=tuple(map(Frame, found.predicates)), labelled=False, partial=False)
        for sentence, found in zip(batch.sentences, batch.predictions, strict=True)
    ]
    answers = [p.predict(asked, batch.mask.device, batch.precision, True) for p in partners]
    results = []
    for members in zip(batch.predictions, *answers, strict=True):
        votes = zip(*(member.frames or () for member in members), strict=True)
        frames = (mean_frame(opinions, shares, unique_core_roles) for opinions in votes)
        kept = frames if batch.teaches else (replace(frame, beliefs=None) for frame in frames)
        results.append(replace(members[0], frames=tuple(kept)))
    return results


def mean_frame(frames: Sequence[Frame], shares: Sequence[float], unique_core_roles: bool) -> Frame:
    """From each member's frame of one predicate. `shares` sum to 1.

    P(span, role) = sum over members of share * belief, and the null label has the rest. Spans are
    chosen as a single model's are, with log(P(span, role) / P(span, null)) as their scores.
    """
    roles: dict[Argument, float] = defaultdict(float)
    rolesets: dict[str, float] = defaultdict(float)
    for frame, share in zip(frames, shares, strict=True):
        beliefs = frame.beliefs or Beliefs(frame.arguments)
        for own in beliefs.arguments:
            roles[own] += share * own.score
        for name, belief in beliefs.rolesets:
            rolesets[name] += share * belief
    # Only a roleset that some member chose has its particles worked out.
    chooser = max(frames, key=lambda frame: rolesets.get(frame.roleset or "", 0))
    believed = tuple(replace(own, score=min(share, 1.0)) for own, share in roles.items())
    heads = {(a.start, a.end): a.head for frame in reversed(frames) for a in frame.arguments}
    verb = chooser.verb_pieces or [Argument(chooser.predicate, chooser.predicate + 1, "V")]
    allowed = [
        own
        for own in believed
        if not any(spans_overlap(own, piece) for piece in verb)
        # A dependency model may choose a predicate as its own argument.
        or (not chooser.verb_pieces and (own.start, own.end) in heads)
    ]
    arguments = tuple(
        replace(own, head=heads.get((own.start, own.end)))
        for c in best_spans(_candidates(allowed, unique_core_roles))
        for own in label_arguments(c.start, c.end, allowed[c.label].role, c.probability)
    )
    return replace(
        frames[0],
        factual_score=_mean_factual_score(frames, shares),
        arguments=arguments,
        roleset=chooser.roleset,
        roleset_score=rolesets.get(chooser.roleset or "", chooser.roleset_score),
        roleset_known=chooser.roleset_known,
        verb_pieces=chooser.verb_pieces,
        beliefs=Beliefs(believed, tuple(rolesets.items())),
    )


def _mean_factual_score(frames: Sequence[Frame], shares: Sequence[float]) -> float | None:
    """Over the members that judge the predicate, if the first one does."""
    if frames[0].factual_score is None:
        return None
    pairs = zip((frame.factual_score for frame in frames), shares, strict=True)
    return fmean(*zip(*(pair for pair in pairs if pair[0] is not None), strict=True))


def _candidates(believed: Sequence[Argument], unique_core_roles: bool) -> Iterator[Candidate]:
    """A candidate's `label` is its place in `believed`."""
    taken: dict[tuple[int, int], float] = defaultdict(float)
    for own in believed:
        taken[own.start, own.end] += own.score
    core = CORE_ROLES if unique_core_roles else ()
    for place, own in enumerate(believed):
        if own.score > (null := max(1 - taken[own.start, own.end], _LEAST_NULL_SHARE)):
            bits = sum(1 << bit for bit, role in enumerate(core) if role in own.role.split("|"))
            yield Candidate(own.start, own.end, math.log(own.score / null), bits, place, own.score)


def _no_partners(_folder: Path) -> None:
    raise ConfigurationError("An ensemble is not trained. Make one with 'allennlp srl-ensemble'.")
