"""Static word vectors, scaled as the two papers scale them."""

from typing import Any

from allennlp.modules import Embedding, TokenEmbedder
from torch.nn.functional import normalize

from srl_plugins.modules.options import check_choice


@TokenEmbedder.register("srl_word_vectors")
class WordVectors(Embedding):
    """AllenNLP's `embedding`, with its table rescaled once.

    Args:
        scaling: `unit_variance` divides the table by its standard deviation (Chen et al.), and
            `unit_length` divides each vector by its length (Xia et al.).
    """

    def __init__(self, scaling: str = "unit_variance", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        table = self.weight.data
        if check_choice("scaling", scaling, ("unit_variance", "unit_length")) == "unit_length":
            table.copy_(normalize(table, dim=1))
        else:
            table.div_(table.std())
