"""The text of PDF, Word, HTML, Markdown and subtitle files."""

from srl_plugins.documents.extraction import DocumentError, ExtractedText
from srl_plugins.documents.formats import extract_text

__all__ = ["DocumentError", "ExtractedText", "extract_text"]
