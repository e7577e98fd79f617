"""The text that a web page shows, without the site's navigation."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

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
_CLOSED_TAGS = "caption dd dt figcaption h1 h2 h3 h4 h5 h6 li summary td th"
_CLOSED_BLOCKS = frozenset(_CLOSED_TAGS.split())
_NO_PROSE = (
    "script, style, noscript, template, svg, canvas, iframe, object, audio, video, annotation, "
    "button, select, textarea, dialog, del, s, strike, rt, rp, pre > code, .highlight > pre, "
    "[hidden]:not([hidden=until-found]), [role=doc-noteref], [role=doc-backlink], "
    ".mw-editsection, .headerlink, "
    # Words for a screen reader stay where they stand in for a decorated copy.
    ":is(.sr-only, .visually-hidden, .screen-reader-text):not(p [aria-hidden=true] + *)"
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
# Each maker of consent banners has its own names, so such a name must go with the word "cookies".
_OVERLAY_NAME = re.compile(
    r"cookie|consent|gdpr|privacy|banner|notice|modal|popup|overlay|dialog", re.IGNORECASE
)
_COOKIES = re.compile(r"\bcookies\b", re.IGNORECASE)
_UNREAD_STYLE = re.compile(
    r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden|line-through)", re.IGNORECASE
)
# XHTML may close these in their start tag. An HTML parser would put the rest of the page in them.
_EMPTY_ELEMENT = re.compile(rb"<(script|style|title|textarea|iframe)(\s[^<>]*)?/>", re.IGNORECASE)
# Browsers show a page that declares Latin-1 as cp1252, which has marks in the place of controls.
_CONTROLS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_NOTE_LINK = re.compile(r"\s*(\[\w{1,3}\]|[↩↑^¶][\ufe0e\ufe0f]?)\s*")
_WORDS_OF_A_HEADLINE = 5
_CHARACTERS_OF_AN_ARTICLE = 500


def read(content: bytes | str) -> ExtractedText:
    page = LexborHTMLParser(content, encoding=True, scripting=True)
    if _EMPTY_ELEMENT.search(page.raw_html):
        page = LexborHTMLParser(_EMPTY_ELEMENT.sub(b"", page.raw_html), scripting=True)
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
    _add_text(root, left_out, text)
    return text.result()


def _add_text(root: LexborNode, left_out: set[int], text: TextBuilder) -> None:
    # A stack, since pages nest deeper than Python recurses. A function ends a block.
    waiting: list[tuple[LexborNode | Callable[[], None], bool]] = [(root, False)]
    while waiting:
        node, keeps_lines = waiting.pop()
        if not isinstance(node, LexborNode):
            node()
        elif node.is_text_node:
            shown = node.text().translate(_CONTROLS)
            first, *lines = shown.split("\n") if keeps_lines else [shown]
            text.add(first)
            for line in lines:
                text.end_line()
                text.add(line)
        elif not node.is_element_node or _is_note_link(node):
            continue
        elif node.tag == "br":
            text.end_line()
        elif node.tag == "sup" and root.tag != "sup":
            _add_text(node, left_out, raised := TextBuilder())
            text.add_superscript(raised.result().text + " " * node.text()[-1:].isspace())
        else:
            if node.tag in _BLOCKS:
                end = text.end_block if node.tag in _CLOSED_BLOCKS else text.end_paragraph
                end()
                waiting.append((end, False))
            if node.mem_id not in left_out and not _is_hidden(node):
                children = reversed(list(node.iter(include_text=True)))
                waiting += [(child, keeps_lines or node.tag == "pre") for child in children]


def _navigation(body: LexborNode) -> Iterator[LexborNode]:
    """What holds the content stays, even if it is named `sidebar` or is hidden behind a dialog."""
    prose, mentions = _prose_lengths(body), _mentions_of_cookies(body)

    def holds_most_prose(node: LexborNode) -> bool:
        return prose[node.mem_id] > max(_CHARACTERS_OF_AN_ARTICLE, prose[body.mem_id] * 2 / 3)

    # A page's only headline may stand in its header. The site's name there links to its home.
    headlines = body.css("h1")
    is_title = len(headlines) == 1 and not body.css(f"{_MAIN}, h1 a, a h1, nav h1")
    content = _with_ancestors(body.css(f"{_MAIN}, article h1") + headlines * is_title)
    for node in body.css(_NAVIGATION):
        is_covered = node.attributes.get("aria-hidden") == "true" and holds_most_prose(node)
        if node.mem_id not in content and not is_covered:
            yield node
    content = _with_ancestors(body.css(f"{_MAIN}, article, h1"))
    for node in body.css(":is(div, section, ul, p, span, a, td, table):is([class], [id])"):
        names = f"{node.attributes.get('class') or ''} {node.attributes.get('id') or ''}".split()
        is_named = node.tag != "section" and any(map(_NAVIGATION_NAME.fullmatch, names))
        if node.mem_id in content or "section" in names:
            continue
        asks_consent = node.mem_id in mentions and _OVERLAY_NAME.search(" ".join(names))
        if (is_named or asks_consent) and not holds_most_prose(node):
            yield node
    yield from filter(_is_menu, body.css(":is(div, p, li, td):has(> a[href])"))


def _prose_lengths(body: LexborNode) -> Counter[int]:
    """The characters of the paragraphs in each element, by its `mem_id`."""
    lengths = Counter({node.mem_id: len(node.text(strip=True)) for node in body.css("p")})
    for node in reversed(list(body.traverse())):
        if node.parent is not None:
            lengths[node.parent.mem_id] += lengths[node.mem_id]
    return lengths


def _mentions_of_cookies(body: LexborNode) -> set[int]:
    """The elements that hold that word, outside any article."""
    texts = (node for node in body.traverse(include_text=True) if node.is_text_node)
    holders = _with_ancestors([node for node in texts if _COOKIES.search(node.text())])
    return holders and holders - {node.mem_id for node in body.css(":is(article, main) *")}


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
    return _UNREAD_STYLE.search(node.attributes.get("style") or "") is not None


def _is_note_link(node: LexborNode) -> bool:
    if node.tag != "a" or "#" not in (node.attributes.get("href") or ""):
        return False
    return _NOTE_LINK.fullmatch(node.text()) is not None
