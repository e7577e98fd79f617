"""Tensor algorithms over trees and spans. They have no weights."""
