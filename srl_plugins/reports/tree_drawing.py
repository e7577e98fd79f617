"""A dependency tree as arcs over its words, or as indented lines."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate
from unicodedata import east_asian_width

from srl_plugins.corpus import Tree

_LETTER, _GAP, _LEVEL, _TEXT_HEIGHT = 8, 18, 20, 22


def tree_svg(words: Sequence[str], tree: Tree) -> str:
    """An arrow leads from each head to its dependent. A root's comes from above."""
    widths = [
        _LETTER * max(sum(1 + (east_asian_width(c) in "WF") for c in word), len(relation)) + _GAP
        for word, relation in zip(words, tree.relations, strict=True)
    ]
    middles = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    levels = _levels(tree)
    base = _LEVEL * (max(levels.values(), default=0) + 1) + _LEVEL // 2
    parts = []
    for word, (x, head) in enumerate(zip(middles, tree.heads, strict=True)):
        top = base - _LEVEL * levels[word] if head else _LEVEL // 2 + 4
        # An arc leaves its head off centre, clear of the arrow that the head receives.
        start = middles[head - 1] + (6 if word >= head else -6) if head else x
        parts += [
            f'<path d="M{start} {base if head else top}V{top}H{x}V{base}m-3-5l3 5l3-5"/>',
            f'<text class="relation" x="{(start + x) / 2}" y="{top - 3}">'
            f"{escape(tree.relations[word])}</text>",
            f'<text x="{x}" y="{base + _TEXT_HEIGHT - 6}">{escape(words[word])}</text>',
        ]
    size = f'width="{sum(widths)}" height="{base + _TEXT_HEIGHT}"'
    return f'<svg {size} role="img" aria-label="Dependency tree">{"".join(parts)}</svg>'


def tree_lines(words: Sequence[str], tree: Tree) -> Iterator[str]:
    """The words in their order, each indented by its depth."""
    for position, (word, relation) in enumerate(zip(words, tree.relations, strict=True)):
        line = tree.ancestors(position)
        link = f"{relation} of {words[line[1]]}" if len(line) > 1 else "root"
        yield f"{'  ' * (len(line) - 1)}{word} ({link})"


def _levels(tree: Tree) -> dict[int, int]:
    """Each dependent's arc lies above the shorter ones that share a gap between words with it."""
    arcs = {w: range(min(w, h - 1), max(w, h - 1)) for w, h in enumerate(tree.heads) if h}
    highest, levels = [0] * len(tree.heads), {}
    for word, gaps in sorted(arcs.items(), key=lambda arc: len(arc[1])):
        levels[word] = 1 + max(highest[gap] for gap in gaps)
        highest[gaps.start : gaps.stop] = [levels[word]] * len(gaps)
    return levels
