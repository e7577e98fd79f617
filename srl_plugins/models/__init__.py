"""A registered Model for each method."""
