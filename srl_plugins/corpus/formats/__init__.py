"""A file for each format, which reads it and writes it. Use them through `srl_plugins.corpus`."""

__all__: list[str] = []
