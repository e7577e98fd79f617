"""Tables and plots of the analyses' results."""

from srl_plugins.reports.frame_page import frames_html, frames_page
from srl_plugins.reports.frame_text import frames_text

__all__ = ["frames_html", "frames_page", "frames_text"]
