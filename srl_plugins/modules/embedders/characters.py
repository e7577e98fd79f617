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
        added_later = token_characters >= self.characters.num_embeddings  # by --extend-vocab
        ids = token_characters.masked_fill(added_later, _UNKNOWN).flatten(0, 1)
        ids = nn.functional.pad(ids, (0, max(0, max(self._widths) - ids.size(1))))
        if ids.is_cpu:  # on a GPU, the waits would cost more than repeated words and padding
            ids, word_types = ids.unique(dim=0, return_inverse=True)
            vectors = self._pool_packed(ids).index_select(0, word_types)
        else:
            vectors = self._pool_padded(ids)
        return vectors.unflatten(0, token_characters.shape[:2])

    def _lengths(self, ids: Tensor) -> Tensor:
        return (ids != 0).sum(1, keepdim=True).clamp(min=max(self._widths))

    def _pool_padded(self, ids: Tensor) -> Tensor:
        """(words, characters) -> (words, filters * widths)."""
        embedded, lengths = self.characters(ids).mT, self._lengths(ids).unsqueeze(-1)
        pooled = []
        for width, convolution in zip(self._widths, self.convolutions, strict=True):
            ends = torch.arange(width, ids.size(1) + 1, device=ids.device)
            pooled.append((convolution(embedded).relu() * (ends <= lengths)).max(-1).values)
        return torch.cat(pooled, dim=-1).float()

    def _pool_packed(self, ids: Tensor) -> Tensor:
        """The same, from a product of only those windows that lie inside a word.

        It stays in float32: oneDNN would compile a bfloat16 kernel for each new count of windows.
        """
        left = self._lengths(ids) - torch.arange(ids.size(1))
        word, place = (left > 0).nonzero(as_tuple=True)
        embedded, left = self.characters(ids[word, place]), left[word, place]
        pooled = []
        for width, convolution in zip(self._widths, self.convolutions, strict=True):
            assert isinstance(convolution, nn.Conv1d) and convolution.bias is not None
            starts = (left >= width).nonzero()
            windows = embedded.index_select(0, (starts + torch.arange(width)).flatten())
            weight = convolution.weight.mT.flatten(1)
            with torch.autocast("cpu", enabled=False):
                features = torch.addmm(convolution.bias, windows.view(-1, weight.size(1)), weight.T)
            zeros = features.new_zeros(len(ids), self._filters)  # a maximum with 0 is the ReLU
            owners = word[starts].expand_as(features)
            pooled.append(zeros.scatter_reduce(0, owners, features, "amax"))
        return torch.cat(pooled, dim=-1)
