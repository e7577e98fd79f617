"""Building corpora from their public sources."""
