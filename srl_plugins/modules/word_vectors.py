"""Static word vectors, looked up and scaled as the two papers do."""

from typing import Any

from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary
from allennlp.modules import Embedding, TokenEmbedder
from torch import Tensor
from torch.nn.functional import normalize

from srl_plugins.modules.options import check_choice

_NAMESPACE = "tokens"


@TokenIndexer.register("srl_lowercase_first")
class LowercaseFirstIndexer(TokenIndexer):
    """A word in lower case or, where the vectors lack that form, as written or capitalised.

    fastText's vectors are cased, so lower-casing alone would lose names and German nouns.
    """

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for form in dict.fromkeys(_forms(token)[:2]):
            counter[_NAMESPACE][form] += 1

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        known = vocabulary.get_token_to_index_vocabulary(_NAMESPACE)
        forms = (max(_forms(token), key=known.__contains__) for token in tokens)
        return {"tokens": [vocabulary.get_token_index(form, _NAMESPACE) for form in forms]}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"tokens": []}


def _forms(token: Token) -> tuple[str, ...]:
    word = token.ensure_text()
    return word.lower(), word, word.capitalize()


@TokenEmbedder.register("srl_word_vectors")
class WordVectors(Embedding):
    """AllenNLP's `embedding`, with each vector rescaled as it enters the table.

    Args:
        scaling: `unit_variance` divides the table by its standard deviation (Chen et al.), and
            `unit_length` divides each vector by its length (Xia et al.).
    """

    deviation: Tensor

    def __init__(self, scaling: str = "unit_variance", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._scaling = check_choice("scaling", scaling, ("unit_variance", "unit_length"))
        self.register_buffer("deviation", self.weight.data.std())
        self._rescale(self.weight.data)

    def extend_vocab(self, *args: Any, **kwargs: Any) -> None:
        known = len(self.weight)
        super().extend_vocab(*args, **kwargs)
        self._rescale(self.weight.data[known:])

    def _rescale(self, rows: Tensor) -> None:
        rows.copy_(normalize(rows) if self._scaling == "unit_length" else rows / self.deviation)
