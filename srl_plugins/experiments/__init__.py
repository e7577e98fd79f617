"""Many training runs from one recipe, and their comparison."""
