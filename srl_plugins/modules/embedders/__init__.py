"""From words to vectors: token indexers, and the embedders that read them."""

from srl_plugins.modules.embedders.characters import CharacterCnn
from srl_plugins.modules.embedders.elmo import FrozenElmo
from srl_plugins.modules.embedders.pretrained_encoder import PretrainedEncoder
from srl_plugins.modules.embedders.word_vectors import WordVectors
from srl_plugins.modules.embedders.wordpieces import WordpieceIndexer

__all__ = ["CharacterCnn", "FrozenElmo", "PretrainedEncoder", "WordVectors", "WordpieceIndexer"]
