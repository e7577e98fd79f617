"""Extensions of AllenNLP's training loop."""
