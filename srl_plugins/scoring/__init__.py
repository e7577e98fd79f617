"""The official scores, computed in process from sentences."""
