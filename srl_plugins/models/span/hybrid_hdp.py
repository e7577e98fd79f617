"""Both kinds of heterogeneous syntax at once."""

from typing import Any

from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder

from srl_plugins.models.span.exp_hdp import ExpHdpModel
from srl_plugins.models.span.imp_hdp import ImpHdpModel
from srl_plugins.modules.heads.biaffine_parser import BiaffineParser


@Model.register("srl_hybrid_hdp")
class HybridHdpModel(ExpHdpModel, ImpHdpModel):
    """Xia et al.'s full model, which joins ExpHDP and ImpHDP.

    The encoder reads [word; characters; ExpHDP's output; ImpHDP's output].
    """

    # AllenNLP looks for config keys in the first base alone, so the second's are named here.
    def __init__(
        self,
        vocab: Vocabulary,
        parser_encoder: Lazy[Seq2SeqEncoder],
        parser: Lazy[BiaffineParser] = Lazy(BiaffineParser),
        mix_gamma: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            vocab, parser_encoder=parser_encoder, parser=parser, mix_gamma=mix_gamma, **kwargs
        )
