"""The HTTP service. Its web parts start with an underscore, since they need the `serve` extra."""

__all__: list[str] = []
