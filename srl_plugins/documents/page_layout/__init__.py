"""From the positions of a PDF's characters to its running text.

Lengths are in points, `y` grows downwards, and thresholds are multiples of the font's size.
"""

from srl_plugins.documents.page_layout.lines import Character, Page, join_characters
from srl_plugins.documents.page_layout.paragraphs import running_text

__all__ = ["Character", "Page", "join_characters", "running_text"]
