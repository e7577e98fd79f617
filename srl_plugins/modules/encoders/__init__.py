"""From a sentence's vectors to its states."""

from srl_plugins.modules.encoders.bilstm import BiLstm
from srl_plugins.modules.encoders.highway_bilstm import HighwayBiLstm
from srl_plugins.modules.encoders.transformer_encoder import TransformerEncoder
from srl_plugins.modules.encoders.tree_gcn import TreeGcn

__all__ = ["BiLstm", "HighwayBiLstm", "TransformerEncoder", "TreeGcn"]
