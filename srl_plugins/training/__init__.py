"""Extensions of AllenNLP's training loop."""

from srl_plugins.training.trainer import SrlTrainer

__all__ = ["SrlTrainer"]
