"""A dependency parser of its own, which supplies ExpHDP's trees."""

from dataclasses import replace
from typing import Any

from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.attachment import AttachmentMetric
from srl_plugins.models.base import Batch, SentenceModel
from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.heads.biaffine_parser import BiaffineParser
from srl_plugins.structures.transfers import to_host
from srl_plugins.structures.tree_decoding import best_trees


@Model.register("srl_biaffine_parser")
class ParserModel(SentenceModel):
    """Dozat and Manning 2017, from words alone. It decodes the best tree with a single root.

    Args:
        encoder: its `input_dim` is filled in.
        parser: the keys of `BiaffineParser`.
        input_dropout: on the encoder's input.
    """

    # A reader of the arcs alone turns this off, and saves a wait for the GPU.
    labels_arcs = True

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[Seq2SeqEncoder],
        parser: Lazy[BiaffineParser] = Lazy(BiaffineParser),
        input_dropout: float = 0.33,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.input_dropout = Dropout(input_dropout)
        self.encoder = encoder.construct(input_dim=self.embedder.get_output_dim())
        self.parser = parser.construct(vocab=vocab, input_dim=self.encoder.get_output_dim())
        self.sentence_metrics.append(AttachmentMetric())

    def annotate_batch(self, batch: Batch) -> None:
        states = self.encoder(self.input_dropout(self.embedder(batch.tokens)), batch.mask)
        parse = self.parser(states, batch.mask)
        if batch.supervised:
            losses = self.parser.losses(parse, [sentence.tree for sentence in batch.sentences])
            batch.losses["arc"], batch.losses["relation"] = losses
        if batch.decodes:
            heads = best_trees(parse.arc_scores, batch.mask)
            scores, places = to_host(parse.arc_scores, heads)
            chosen = scores.softmax(-1).gather(-1, places.unsqueeze(-1)).squeeze(-1).tolist()
            trees = self.parser.trees(parse, heads, self.labels_arcs)
            for sentence, tree, row in zip(batch.sentences, trees, chosen, strict=True):
                weighted = replace(tree, probabilities=tuple(row[: len(tree.heads)]))
                batch.predictions.append(
                    Sentence(sentence.words, tree=weighted, source=sentence.source)
                )
