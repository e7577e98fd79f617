"""Matching gold arguments against the beams, without a table of all predicates and spans."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.sentence import span_labels
from srl_plugins.models.srl import NULL_LABEL, Encoded
from srl_plugins.modules.losses import IGNORE
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.spans import Spans
from srl_plugins.structures.transfers import tensor_on, to_lists


def is_gold_span(sentences: Sequence[Sentence], spans: Spans) -> Tensor:
    """(batch, S): whether a span is an argument of any predicate."""
    gold = [
        (row, argument.start, argument.end - 1)
        for row, sentence in enumerate(sentences)
        for frame in sentence.labelled_frames
        for argument in frame.arguments
    ]
    rows, first, last = tensor_on(spans.first.device, gold).view(-1, 3).T
    words = max(len(sentence.words) for sentence in sentences)
    table = spans.mask.new_zeros(len(sentences), words * words)
    table[rows, first * words + last] = True
    return table.gather(1, spans.first * words + spans.last)


def role_targets(
    sentences: Sequence[Sentence], encoded: Encoded, beam: Spans, label_ids: Mapping[str, int]
) -> tuple[Tensor, int]:
    """The (N, K) label ids of the kept pairs, and how many gold pairs are among them."""
    device = beam.mask.device
    gold = [
        (index, start, end - 1, label_ids.get(label, IGNORE))
        for index, frame in enumerate(encoded.gold)
        for (start, end), label in (span_labels(frame) if frame else {}).items()
    ]
    predicates, first, last, labels = tensor_on(device, gold).view(-1, 4).T
    counted = beam.mask & tensor_on(device, [[s.labelled] for s in sentences], torch.bool)
    targets = torch.where(counted, NULL_LABEL, IGNORE)[encoded.predicates.sentence]
    if any(sentence.partial for sentence in sentences):  # a predicate beam proposes other words
        owners = zip(*to_lists(encoded.predicates.sentence), encoded.gold, strict=True)
        unknown = [sentences[row].partial and frame is None for row, frame in owners]
        targets.masked_fill_(tensor_on(device, unknown, torch.bool).view(-1, 1), IGNORE)

    kept, places = _in_beam(beam, encoded.predicates.sentence[predicates], first, last)
    targets[predicates[kept], places] = labels[kept]
    return targets, len(kept)


def _in_beam(beam: Spans, rows: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, ...]:
    """Which of the (M,) spans their sentences' beams kept, and at what places."""
    same = (beam.first[rows] == first.unsqueeze(1)) & (beam.last[rows] == last.unsqueeze(1))
    return (same & beam.mask[rows]).nonzero(as_tuple=True)


def head_role_targets(
    sentences: Sequence[Sentence],
    predicates: Predicates,
    mask: Tensor,
    label_ids: Mapping[str, int],
) -> Tensor:
    """(N, words) label ids: an argument's label is on each word whose head lies outside it."""
    rows = []
    for row, position in predicates.pairs():
        sentence = sentences[row]
        targets = [IGNORE] * mask.size(1)
        frame = next((f for f in sentence.labelled_frames if f.predicate == position), None)
        if frame and sentence.tree:
            targets[: len(sentence.words)] = [NULL_LABEL] * len(sentence.words)
            for (start, end), label in span_labels(frame).items():
                for word in range(start, end):
                    if not start < sentence.tree.heads[word] <= end:
                        targets[word] = label_ids.get(label, IGNORE)
        rows.append(targets)
    return tensor_on(mask.device, rows).view(-1, mask.size(1))


def gold_pair_count(sentences: Sequence[Sentence]) -> int:
    return sum(len(span_labels(frame)) for s in sentences for frame in s.labelled_frames)


def believed_spans(frame: Frame) -> list[Argument]:
    """Each span's labels with their probabilities: a teacher's beliefs, or else the gold at 1."""
    if frame.beliefs:
        return list(frame.beliefs.arguments)
    return [Argument(*span, label) for span, label in span_labels(frame).items()]


def span_shares(sentences: Sequence[Sentence], spans: Spans) -> Tensor:
    """(batch, S): `is_gold_span` as a probability, the greatest that any one predicate gives."""
    shares: dict[tuple[int, int, int], float] = defaultdict(float)
    for row, sentence in enumerate(sentences):
        for frame in sentence.labelled_frames:
            totals: dict[tuple[int, int, int], float] = defaultdict(float)
            for span in believed_spans(frame):
                totals[row, span.start, span.end - 1] += span.score
            shares |= {key: max(shares[key], min(total, 1.0)) for key, total in totals.items()}
    rows, first, last = tensor_on(spans.first.device, list(shares)).view(-1, 3).T
    words = max(len(sentence.words) for sentence in sentences)
    table = torch.zeros(len(sentences), words * words, device=rows.device)
    table[rows, first * words + last] = tensor_on(table.device, list(shares.values()), table.dtype)
    return table.gather(1, spans.first * words + spans.last)


def role_shares(encoded: Encoded, beam: Spans, label_ids: Mapping[str, int]) -> Tensor:
    """(N, K, labels): `role_targets` as distributions. The null label has what the roles leave."""
    believed = [
        (index, span)
        for index, frame in enumerate(encoded.gold)
        for span in (believed_spans(frame) if frame else ())
        if span.role in label_ids
    ]
    table = [(index, span.start, span.end - 1, label_ids[span.role]) for index, span in believed]
    predicates, first, last, labels = tensor_on(beam.first.device, table).view(-1, 4).T
    kept, places = _in_beam(beam, encoded.predicates.sentence[predicates], first, last)

    labels_in_all = max(label_ids.values()) + 1
    shares = torch.zeros(len(encoded.gold), beam.mask.size(1), labels_in_all, device=kept.device)
    scores = tensor_on(shares.device, [span.score for _, span in believed], shares.dtype)
    shares.index_put_((predicates[kept], places, labels[kept]), scores[kept], accumulate=True)
    shares[..., NULL_LABEL] = (1 - shares.sum(-1)).clamp(min=0)
    return shares
