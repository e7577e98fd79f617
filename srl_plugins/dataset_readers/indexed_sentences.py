"""Sentences to tensors for prediction, where making an `Instance` of each would take too long."""

from collections.abc import Mapping, Sequence

from allennlp.data import Batch, Instance, TextFieldTensors, Token, TokenIndexer, Vocabulary
from allennlp.data.fields import TextField

from srl_plugins.corpus import Sentence
from srl_plugins.modules.embedders.wordpieces import WordpieceIndexer, as_batch


class IndexedSentences:
    """Wordpieces are found for all sentences at once; other indexers work as in training.

    Attributes:
        lengths: each sentence's wordpieces, or its words if no indexer makes wordpieces.
    """

    def __init__(
        self, sentences: Sequence[Sentence], indexers: Mapping[str, TokenIndexer], vocab: Vocabulary
    ) -> None:
        texts = [sentence.words for sentence in sentences]
        self._pieces = {
            name: indexer.index_sentences(texts)
            for name, indexer in indexers.items()
            if isinstance(indexer, WordpieceIndexer)
        }
        self.lengths = [len(words) for words in texts]
        for rows in self._pieces.values():
            self.lengths = list(map(max, self.lengths, (len(row["piece_ids"]) for row in rows)))
        others = {name: indexer for name, indexer in indexers.items() if name not in self._pieces}
        self._instances = [
            Instance({"tokens": TextField(list(map(Token, words)), others)})
            for words in (texts if others else ())
        ]
        for instance in self._instances:
            instance.index_fields(vocab)

    def tensors(self, rows: Sequence[int]) -> TextFieldTensors:
        tensors = {name: as_batch([own[row] for row in rows]) for name, own in self._pieces.items()}
        if self._instances:
            batch = Batch([self._instances[row] for row in rows])
            tensors |= batch.as_tensor_dict()["tokens"]  # type: ignore[arg-type]
        return tensors
