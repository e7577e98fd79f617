"""Subcommands of `allennlp`. They parse arguments and print."""

__all__: list[str] = []
