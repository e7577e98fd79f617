"""Static word vectors, looked up and scaled as the two papers do."""

from collections.abc import Set
from typing import Any, Optional

from allennlp.common.file_utils import is_url_or_existing_file
from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary
from allennlp.modules import Embedding, TokenEmbedder
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile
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

    def extend_vocab(
        self,
        extended_vocab: Vocabulary,
        vocab_namespace: Any = None,
        extension_pretrained_file: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        known, file = len(self.weight), extension_pretrained_file or self._pretrained_file
        super().extend_vocab(
            extended_vocab, vocab_namespace, extension_pretrained_file, *args, **kwargs
        )
        self._rescale(self.weight.data[known:])
        if len(self.weight) > known:
            self.fill_new_rows(extended_vocab, known, _listed_words(file))

    def fill_new_rows(self, vocab: Vocabulary, known: int, listed: Set[str] = frozenset()) -> None:
        """A row after the `known` ones is random, unless its word is `listed` in a file of vectors.

        It would hide the vector that the word had before: another casing's, or the unknown word's.
        """
        rows = vocab.get_token_to_index_vocabulary(self._vocab_namespace or _NAMESPACE)
        filled = {word: row for word, row in rows.items() if row < known or word in listed}
        by_lower_case = {word.lower(): row for word, row in reversed(filled.items())}
        for word in rows.keys() - filled.keys():
            source = by_lower_case.get(word.lower(), rows[vocab._oov_token])
            self.weight.data[rows[word]] = self.weight.data[source]

    def _rescale(self, rows: Tensor) -> None:
        rows.copy_(normalize(rows) if self._scaling == "unit_length" else rows / self.deviation)


def _listed_words(file: Optional[str]) -> set[str]:
    if not is_url_or_existing_file(file):
        return set()
    with EmbeddingsTextFile(str(file)) as lines:
        return {line.split(" ", 1)[0] for line in lines}
