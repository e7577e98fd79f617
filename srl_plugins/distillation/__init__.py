"""Labelling plain text with a large model, for a small one to learn from."""

from srl_plugins.distillation.teacher import Teacher

__all__ = ["Teacher"]
