"""The prose of a Markdown file, as GitHub would show it."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm import gfm_plugin
from selectolax.lexbor import LexborHTMLParser

from srl_plugins.documents._html import visible_text
from srl_plugins.documents.extraction import ExtractedText, check_length

# YAML or TOML. It starts with a key, unlike prose between two rules.
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(?=(?:\s|#.*+)*+[\w\"' .-]+[:=]|\[)(?s:.*?)\n(\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
# The commands of site generators such as Jekyll and Hugo, and a heading's `{#name}`.
_DIRECTIVE = re.compile(r"\{%[^{}]*%\}|\{\{[<%][^{}]*[>%]\}\}|\{[#:][^{}]*\}$")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]")
_BARE_TAG = re.compile(r"<(?!(?:br|hr|wbr|p|li|b|i|u)>)([\w-]+)>", re.IGNORECASE)
_STOPPED = re.compile(r"[.!?:]\W{0,5}$")


def read(content: str) -> ExtractedText:
    check_length(len(content))  # before the parser, which is slow
    parser = MarkdownIt().use(gfm_plugin).use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_blank_lines=False).disable("math_inline")  # $5 is a price
    parser.options["strikethrough_single_tilde"] = False  # 3~4 is a range
    environment: dict[str, object] = {}
    tokens = parser.parse(_FRONT_MATTER.sub("", re.sub(r"\r+\n?", "\n", content)), environment)
    for token in tokens:
        _mend_prose(token)
    page = parser.renderer.render(tokens, parser.options, environment)
    body = LexborHTMLParser(f"<body>{page}").body
    assert body is not None
    return visible_text(body, {node.mem_id for node in body.css(".markdown-alert-title, .math")})


def _mend_prose(block: Token) -> None:
    closed = {token.content.lower() for token in block.children or ()}
    # Within a list or a quotation, a line without a marker only goes on.
    lacks_stop = block.level == 1 and not _STOPPED.search(block.content[-10:])
    for token in block.children or ():
        if token.type == "text":
            token.content = _WIKI_LINK.sub(r"\1", _DIRECTIVE.sub("", token.content))
        elif token.type == "softbreak" and lacks_stop:
            token.type = "hardbreak"  # notes have an item on each line, which the splitter judges
        elif token.type == "html_inline" and (tag := _BARE_TAG.fullmatch(token.content)):
            # A tag that is only mentioned, as in "the <title> tag", would swallow what follows.
            token.type = token.type if f"</{tag[1].lower()}>" in closed else "text"
