"""Dependency SRL: the systems of Chen et al. 2022."""
