"""Layers. Each knows tensors and vocabularies, and nothing of models or files of sentences."""

__all__: list[str] = []
