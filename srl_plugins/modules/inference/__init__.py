"""Precisions, and the fast kernels for prediction."""

from srl_plugins.modules.inference.precision import computing_in

__all__ = ["computing_in"]
