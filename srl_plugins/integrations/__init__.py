"""Our models inside other frameworks."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from srl_plugins.integrations.bulk import BulkJob

__all__ = ["BulkJob"]


def __getattr__(name: str) -> Any:
    """spaCy imports this package for every pipeline, so it must not import AllenNLP."""
    if name in __all__:
        from srl_plugins.integrations import bulk

        return getattr(bulk, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
