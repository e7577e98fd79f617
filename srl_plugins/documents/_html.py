"""The text that a web page shows, without the site's navigation."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from srl_plugins.documents.extraction import (
    OTHER_ENCODING,
    DocumentError,
    ExtractedText,
    TextBuilder,
)

_BLOCK_TAGS = (
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main ol p pre section summary "
    "table td th tr ul"
)
_BLOCKS = frozenset(_BLOCK_TAGS.split())
_NO_PROSE = (
    "script, style, noscript, template, svg, canvas, iframe, object, audio, video, annotation, "
    "button, select, textarea, dialog, del, s, strike, rt, rp, pre > code, .highlight > pre, "
    "[hidden]:not([hidden=until-found]), [role=doc-noteref], [role=doc-backlink], "
    ".sr-only, .visually-hidden, .screen-reader-text, .mw-editsection, .headerlink"
)
_NAVIGATION = (
    "nav, search, [role=navigation], [role=banner], [role=contentinfo], [role=search], "
    "[role=complementary], [role=dialog], [role=alertdialog], [role=menu], [aria-hidden=true], "
    ":is(header, footer, aside):not(:is(article, main, section, blockquote, [role=main]) *)"
)
_MAIN = "main, [role=main]"
# Pages without those landmarks name the same parts in a class or an id.
_NAVIGATION_NAME = re.compile(
    r"((site|page|main|top|global)[-_]?)?"
    r"(nav|navbar|navbox|navigation|menu|breadcrumbs?|sidebar|footer|toc|ads?|advert(isement)?"
    r"|(cookies?|consent|gdpr|newsletter|share|social|related|skip|ad)[-_]{0,2}"
    r"(banner|bar|box|buttons|consent|container|links?|notice|popup|posts|signup|slot|tools))",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_NOTE_LINK = re.compile(r"\s*(\[\w{1,3}\]|[↩↑^¶][\ufe0e\ufe0f]?)\s*")
_WORDS_OF_A_HEADLINE = 5


def read(content: bytes | str) -> ExtractedText:
    page = LexborHTMLParser(content, encoding=True, scripting=True)
    if page.body is None:
        return ExtractedText("")
    left_out = {node.mem_id for node in _navigation(page.body)}
    main = [node for node in page.css(_MAIN) if not _is_hidden(node) and node.text(strip=True)]
    extracted = visible_text(main[0] if len(main) == 1 else page.body, left_out)
    had_replacements = isinstance(content, str) or "\ufffd".encode() in content
    if ("\ufffd" in extracted.text and not had_replacements) or (
        isinstance(content, bytes) and b"\0" in page.raw_html
    ):
        raise DocumentError(OTHER_ENCODING)
    return extracted


def visible_text(root: LexborNode, left_out: set[int]) -> ExtractedText:
    """`left_out` has the `mem_id` of elements to pass over, besides those that hold no prose."""
    left_out = left_out | {node.mem_id for node in root.css(_NO_PROSE)}
    text = TextBuilder()
    # A stack, since pages nest deeper than Python recurses. None stands for a block's end.
    waiting: list[tuple[LexborNode | None, bool]] = [(root, False)]
    while waiting:
        node, keeps_lines = waiting.pop()
        if node is None:
            text.end_paragraph()
        elif node.is_text_node:
            first, *lines = node.text().split("\n") if keeps_lines else [node.text()]
            text.add(first)
            for line in lines:
                text.end_line()
                text.add(line)
        elif not node.is_element_node or _is_note_link(node):
            continue
        elif node.tag == "br":
            text.end_line()
        elif node.tag == "sup" and node.mem_id not in left_out:
            text.add_superscript(node.text())
        else:
            if node.tag in _BLOCKS:
                text.end_paragraph()
                waiting.append((None, False))
            if node.mem_id not in left_out and not _is_hidden(node):
                children = reversed(list(node.iter(include_text=True)))
                waiting += [(child, keeps_lines or node.tag == "pre") for child in children]
    return text.result()


def _navigation(body: LexborNode) -> Iterator[LexborNode]:
    """A wrapper of the whole page may be named `sidebar`, so what holds the content stays."""
    content = _with_ancestors(body.css(f"{_MAIN}, article h1"))
    yield from (node for node in body.css(_NAVIGATION) if node.mem_id not in content)
    content = _with_ancestors(body.css(f"{_MAIN}, article, h1"))
    for node in body.css(":is(div, ul, p, span, a, td, table):is([class], [id])"):
        names = f"{node.attributes.get('class') or ''} {node.attributes.get('id') or ''}".split()
        is_named = any(map(_NAVIGATION_NAME.fullmatch, names)) and "section" not in names
        if is_named and node.mem_id not in content:
            yield node
    yield from filter(_is_menu, body.css(":is(div, p, li, td):has(> a[href])"))


def _with_ancestors(nodes: list[LexborNode]) -> set[int]:
    found = set()
    while nodes:
        if (node := nodes.pop()).mem_id not in found:
            found.add(node.mem_id)
            nodes += filter(None, [node.parent])
    return found


def _is_menu(node: LexborNode) -> bool:
    """Whether all its words are in links, which are too short to be sentences."""
    for child in node.iter(include_text=True):
        if child.tag == "a":
            label = child.text().strip()
            if len(label.split()) >= _WORDS_OF_A_HEADLINE or label.endswith((".", "!", "?")):
                return False
        elif child.tag in _BLOCKS or re.search(r"[\w.]", child.text()):
            return False
    return True


def _is_hidden(node: LexborNode) -> bool:
    return _INVISIBLE.search(node.attributes.get("style") or "") is not None


def _is_note_link(node: LexborNode) -> bool:
    if node.tag != "a" or "#" not in (node.attributes.get("href") or ""):
        return False
    return _NOTE_LINK.fullmatch(node.text()) is not None
