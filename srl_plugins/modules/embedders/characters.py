"""Word vectors from a convolution over characters."""

from collections.abc import Iterable

import torch
from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers import TokenCharactersIndexer
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

NAMESPACE = "token_characters"
_KEPT_AT_EACH_END = 20
_UNKNOWN = 1


@TokenIndexer.register("srl_characters")
class CharacterIndexer(TokenCharactersIndexer):
    """Keeps only the two ends of a very long word, to whose length a whole batch is padded."""

    def __init__(self) -> None:
        super().__init__(NAMESPACE, min_padding_length=1)

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = (token.ensure_text() for token in tokens)
        ends = _KEPT_AT_EACH_END
        clipped = [Token(word[:ends] + word[ends:][-ends:]) for word in words]
        return super().tokens_to_indices(clipped, vocabulary)


@TokenEmbedder.register("srl_character_cnn")
class CharacterCnn(TokenEmbedder):
    """A word's vector from convolutions over its characters.

    max over positions of ReLU(convolution), for each width.

    Every word is padded to the greatest width, and no further padding reaches its vector.
    AllenNLP's `cnn` gives a word that is shorter than a filter no value from it.

    Args:
        character_dim: the size of a character's vector.
        filters: for each width.
        widths: of the filters, in characters.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        character_dim: int = 100,
        filters: int = 100,
        widths: Iterable[int] = (3, 4, 5),
    ) -> None:
        super().__init__()
        self._widths, self._filters = list(widths), filters
        self.characters = nn.Embedding(
            vocab.get_vocab_size(NAMESPACE), character_dim, padding_idx=0
        )
        self.convolutions = nn.ModuleList(
            nn.Conv1d(character_dim, filters, w) for w in self._widths
        )

    def get_output_dim(self) -> int:
        return self._filters * len(self._widths)

    def forward(self, token_characters: Tensor) -> Tensor:
        """(batch, words, characters) -> (batch, words, filters * widths)."""
        widest = max(self._widths)
        added_later = token_characters >= self.characters.num_embeddings  # by --extend-vocab
        token_characters = token_characters.masked_fill(added_later, _UNKNOWN)
        ids = token_characters.flatten(0, 1)
        word_types = torch.arange(len(ids), device=ids.device)
        if ids.is_cpu:  # on a GPU, the wait would cost more than the repeated words
            ids, word_types = ids.unique(dim=0, return_inverse=True)
        ids = nn.functional.pad(ids, (0, max(0, widest - ids.size(1))))
        lengths = (ids != 0).sum(1).clamp(min=widest).view(-1, 1, 1)
        embedded = self.characters(ids).mT
        pooled = []
        for width, convolution in zip(self._widths, self.convolutions, strict=True):
            features = convolution(embedded).relu()
            ends = torch.arange(width, ids.size(1) + 1, device=ids.device)
            pooled.append((features * (ends <= lengths)).max(-1).values)
        vectors = torch.cat(pooled, dim=-1).float().index_select(0, word_types)
        return vectors.unflatten(0, token_characters.shape[:2])
