"""AllenNLP metrics, thin over `scoring`. Every score is a fraction."""
