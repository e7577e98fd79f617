"""Users' documents and tables in, and rows of frames out."""

from srl_plugins.tables.reading import Document, DocumentReader
from srl_plugins.tables.rows import RowMaker
from srl_plugins.tables.writing import write_table

__all__ = ["Document", "DocumentReader", "RowMaker", "write_table"]
