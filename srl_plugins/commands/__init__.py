"""Subcommands of `allennlp`. They parse arguments and print."""
