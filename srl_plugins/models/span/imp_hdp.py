"""Implicit heterogeneous syntax: the states of a parser that trains beside SRL."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Optional

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import ScalarMix, Seq2SeqEncoder
from torch import Tensor, nn

from srl_plugins.corpus import Sentence
from srl_plugins.metrics.share import Share
from srl_plugins.models.base import Batch
from srl_plugins.models.span.baseline import SpanModel
from srl_plugins.modules import namespaces
from srl_plugins.modules.encoders.highway_bilstm import HighwayBiLstm
from srl_plugins.modules.heads.biaffine_parser import BiaffineParser, head_targets
from srl_plugins.structures.transfers import to_lists


@Model.register("srl_imp_hdp")
class ImpHdpModel(SpanModel):
    """Xia et al.'s implicit syntax: the span baseline reads the states of a parser that it trains.

    Adds to the encoder's input gamma * sum_j softmax(theta)_j h_j, over a parser's layers h_j.

    That encoder shares the word vectors, and feeds one biaffine scorer per treebank. The SRL loss
    trains it too. A run of the type `srl_with_syntax` follows each SRL update with one update from
    each treebank; the scorers have no part in prediction.

    Args:
        parser_encoder: the parser's own encoder, an `srl_highway_bilstm`.
        parser: the keys of each treebank's `BiaffineParser`.
        mix_gamma: gamma is learned, as in the authors' code. False keeps it at 1, as in the paper.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        parser_encoder: Lazy[Seq2SeqEncoder],
        parser: Lazy[BiaffineParser] = Lazy(BiaffineParser),
        mix_gamma: bool = True,
        **kwargs: Any,
    ) -> None:
        self._lazy_parser_encoder, self._mix_gamma = parser_encoder, mix_gamma
        super().__init__(vocab, **kwargs)
        self._treebanks = namespaces.treebanks(vocab)
        if not self._treebanks:
            raise ConfigurationError(
                "ImpHDP has no treebanks. The config needs type: 'srl_with_syntax' and "
                "'treebanks' at its top level."
            )
        dim = self.parser_encoder.get_output_dim()
        self.treebank_scorers = nn.ModuleList(
            parser.construct(
                vocab=vocab, input_dim=dim, relation_namespace=namespaces.relations(name)
            )
            for name in self._treebanks
        )
        self._treebank_metrics = {
            name: (Share(f"{name}_loss"), Share(f"{name}_uas")) for name in self._treebanks
        }

    def build_syntax(self, input_dim: int) -> int:
        encoder = self._lazy_parser_encoder.construct(input_dim=input_dim)
        if not isinstance(encoder, HighwayBiLstm):
            raise ConfigurationError("The parser_encoder must be an srl_highway_bilstm.")
        self.parser_encoder = encoder
        self.layer_mix = ScalarMix(len(encoder.layers))
        self.layer_mix.gamma.requires_grad_(self._mix_gamma)
        return encoder.get_output_dim() + super().build_syntax(input_dim)

    def syntax_features(self, batch: Batch, words: Tensor) -> list[Tensor]:
        mixed = self.layer_mix(list(self.parser_encoder.layer_outputs(words, batch.mask)))
        return [mixed, *super().syntax_features(batch, words)]

    def forward(
        self,
        tokens: TextFieldTensors,
        sentences: Sequence[Sentence],
        treebanks: Optional[Sequence[str]] = None,
    ) -> dict[str, Any]:
        """`treebanks` marks a batch of one treebank's sentences, and names it for each."""
        if treebanks is None:
            return super().forward(tokens, sentences)
        run = partial(self._learn_to_parse, treebanks[0])
        return {"loss": self._pass(run, tokens, sentences, supervised=True).total_loss()}

    def _learn_to_parse(self, treebank: str, batch: Batch) -> None:
        scorer = self.treebank_scorers[self._treebanks.index(treebank)]
        assert isinstance(scorer, BiaffineParser)
        states = self.parser_encoder(self.input_dropout(self._embed_words(batch)), batch.mask)
        parse = scorer(states, batch.mask)
        trees = [sentence.tree for sentence in batch.sentences]
        words = sum(len(sentence.words) for sentence in batch.sentences)
        arc, relation = scorer.losses(parse, trees)
        batch.losses[treebank] = self._scaled((arc + relation) * words, batch)

        gold = head_targets(trees, batch.mask)
        loss, attachment = self._treebank_metrics[treebank]
        mean_loss, right = to_lists(arc + relation, (parse.arc_scores.argmax(-1) == gold).sum())
        loss(mean_loss * words, words)
        attachment(right, words)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        values = super().get_metrics(reset)
        for loss, attachment in self._treebank_metrics.values():
            values |= loss.get_metric(reset) | attachment.get_metric(reset)
        return values
