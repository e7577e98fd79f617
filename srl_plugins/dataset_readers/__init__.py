"""Corpus files to AllenNLP instances."""
