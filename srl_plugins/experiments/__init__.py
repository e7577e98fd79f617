"""Many training runs from one recipe, and their comparison."""

from srl_plugins.experiments.recipe import Recipe
from srl_plugins.experiments.schedule import run_experiment

__all__ = ["Recipe", "run_experiment"]
