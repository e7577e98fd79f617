"""AllenNLP metrics, thin over `scoring`. Every value is a fraction."""
