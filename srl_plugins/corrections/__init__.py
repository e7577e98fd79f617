"""Turning a model's output, as a person has corrected it, into training sentences."""

__all__: list[str] = []
