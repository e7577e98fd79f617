"""Lemmas and part-of-speech tags as inputs of the encoder. Neither paper has them."""

from collections.abc import Sequence
from typing import NamedTuple, Optional

import torch
from allennlp.common import FromParams, Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats.syntax_columns import lemmas, tags
from srl_plugins.lexicon.word_forms import lemmatize
from srl_plugins.modules import namespaces
from srl_plugins.modules.heads.hashed_features import HashedFeatures
from srl_plugins.modules.heads.tagger import Tagger


class Features(NamedTuple):
    """(batch, words, dim) vectors, and the states from which the model's own tags were read."""

    vectors: Tensor
    tagged_states: Optional[Tensor]


class WordFeatures(nn.Module, FromParams):
    """A vector for each word's lemma, joined to one for its part-of-speech tag.

    The lemma is a word list's. The tag's vector is the mean under a tagger that reads the word
    vectors and learns from the corpus's tags. So prediction still needs only words.

    Args:
        language: filled in by the model.
        lemma_dim, tag_dim: the sizes of the two vectors; 0 leaves one out.
        lemma_rows: lemmas are hashed into this many vectors.
        tag_encoder: gives the tagger the context that static vectors lack.
        gold: an upper bound. Both come from the corpus's columns, so raw text is refused.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        language: str,
        lemma_dim: int = 50,
        tag_dim: int = 20,
        lemma_rows: int = 32768,
        tag_encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        gold: bool = False,
    ) -> None:
        super().__init__()
        known = namespaces.entries(vocab, namespaces.TAGS)
        if min(lemma_dim, tag_dim) < 0 or not lemma_dim + tag_dim:
            raise ConfigurationError("word_features needs a lemma_dim or a tag_dim above 0.")
        if tag_dim and not known:
            raise ConfigurationError("The training data has no tags. Set tag_dim to 0.")
        self._language, self._gold, self._dim = language, gold, lemma_dim + tag_dim
        self._tag_ids: dict[str | None, tuple[int]] = {tag: (at,) for at, tag in enumerate(known)}
        self.lemmas = HashedFeatures(lemma_rows, lemma_dim) if lemma_dim else None
        self.tags = HashedFeatures(len(known), tag_dim) if tag_dim else None
        self.encoder = self.tagger = None
        if tag_dim and not gold:
            self.encoder = tag_encoder.construct(input_dim=input_dim) if tag_encoder else None
            self.tagger = Tagger(
                vocab, self.encoder.get_output_dim() if self.encoder else input_dim
            )

    def get_output_dim(self) -> int:
        return self._dim

    def forward(self, embedded: Tensor, mask: Tensor, sentences: Sequence[Sentence]) -> Features:
        """From the (batch, words, input_dim) word vectors."""

        def looked_up(table: HashedFeatures, rows: list[list[tuple[int, ...]]]) -> Tensor:
            padded = [own for row in rows for own in (*row, *[()] * (mask.size(1) - len(row)))]
            return table(padded).unflatten(0, mask.shape)

        parts, states = [], None
        if self.lemmas is not None:
            rows = [[self.lemmas.ids([own]) for own in self._lemmas(s)] for s in sentences]
            parts.append(looked_up(self.lemmas, rows))
        if self.tags is not None and self.tagger is not None:
            states = self.encoder(embedded, mask) if self.encoder else embedded
            parts.append(self.tagger.scorer(states).detach().float().softmax(-1) @ self.tags.weight)
        elif self.tags is not None:
            named = (_given(sentence, tags(sentence), "tags") for sentence in sentences)
            parts.append(
                looked_up(self.tags, [[self._tag_ids.get(t, ()) for t in own] for own in named])
            )
        return Features(torch.cat(parts, dim=-1).float(), states)

    def losses(
        self, features: Features, mask: Tensor, sentences: Sequence[Sentence]
    ) -> dict[str, Tensor]:
        if self.tagger is None or features.tagged_states is None:
            return {}
        return {"input_tag": self.tagger.loss(features.tagged_states, mask, sentences)}

    def _lemmas(self, sentence: Sentence) -> list[str]:
        if self._gold:
            return [(own or "").lower() for own in _given(sentence, lemmas(sentence), "lemmas")]
        return [lemmatize(word, self._language) for word in sentence.words]


def _given(sentence: Sentence, column: list[str | None], name: str) -> list[str | None]:
    if not (column and (any(column) or len(column) == 1)):
        raise ConfigurationError(
            f"{sentence.source or 'The input'} has no {name}, and the model's word_features are "
            "gold. Use a corpus with that column, or a model without that key."
        )
    return column
