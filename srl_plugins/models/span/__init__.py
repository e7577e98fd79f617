"""Span SRL: the systems of Xia et al. 2020."""
