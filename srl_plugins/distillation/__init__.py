"""Labelling plain text with a large model, for a small one to learn from."""
