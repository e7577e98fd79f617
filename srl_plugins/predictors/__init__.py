"""From JSON lines to frames."""
