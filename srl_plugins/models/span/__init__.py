"""Span SRL: the systems of Xia et al. 2020."""

from srl_plugins.models.span.baseline import SpanModel
from srl_plugins.models.span.exp_hdp import ExpHdpModel
from srl_plugins.models.span.hybrid_hdp import HybridHdpModel
from srl_plugins.models.span.imp_hdp import ImpHdpModel
from srl_plugins.models.span.joint import JointSpanModel

__all__ = ["ExpHdpModel", "HybridHdpModel", "ImpHdpModel", "JointSpanModel", "SpanModel"]
