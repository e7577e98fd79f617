"""The prose of a Markdown file, as GitHub would show it."""

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.gfm import gfm_plugin
from selectolax.lexbor import LexborHTMLParser

from srl_plugins.documents._html import visible_text
from srl_plugins.documents.extraction import ExtractedText, check_length


def read(content: str) -> ExtractedText:
    check_length(len(content))  # before the parser, which is slow
    parser = MarkdownIt().use(gfm_plugin).use(front_matter_plugin).use(footnote_plugin)
    body = LexborHTMLParser(f"<body>{parser.render(content)}").body
    assert body is not None
    return visible_text(body, {node.mem_id for node in body.css(".markdown-alert-title")})
