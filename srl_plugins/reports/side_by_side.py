"""Several systems' frames beside the gold, with their trees and each argument's path in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape

from srl_plugins.corpus import Argument, Frame, Sentence, Tree
from srl_plugins.reports.frame_page import as_page, heading_html, notice_html, row_html
from srl_plugins.reports.frame_rows import Row, rows_of_frame, with_words
from srl_plugins.reports.frame_text import heading_text, notice_text, rows_text
from srl_plugins.reports.rendering import printable
from srl_plugins.reports.shown_sentence import ShownSentence, as_shown
from srl_plugins.reports.tree_drawing import tree_lines, tree_svg

GOLD = "gold"

_LEGEND = (
    "✗ marks what the gold lacks, and + what some system missed.",
    "A path is the steps up from the predicate, and then down to the argument's head.",
)


@dataclass(frozen=True)
class System:
    """A mixture's `components` have the likeliest one for each (up, down) hop pattern."""

    name: str
    sentences: Sequence[Sentence]
    components: Mapping[tuple[int, int], int] = field(default_factory=dict)


def systems_page(systems: Sequence[System], gold: System | None, trees: bool) -> str:
    sections = [f"<p>{own}</p>" for own, shown in zip(_LEGEND, (gold, trees), strict=True) if shown]
    for sentence, failures, drawn, frames in _sentences(systems, gold, trees):
        words, parts = sentence.words, [heading_html(sentence), *map(notice_html, failures)]
        parts += [
            f"<figure><figcaption>{escape(names)}</figcaption>{tree_svg(words, tree)}</figure>"
            for names, tree in drawn
        ]
        parts += [f'<div class="frame">{"".join(map(row_html, rows))}</div>' for rows in frames]
        sections.append(f"<section>{''.join(parts)}</section>")
    return as_page("\n".join(sections))


def systems_text(systems: Sequence[System], gold: System | None, trees: bool) -> str:
    blocks = []
    for sentence, failures, drawn, frames in _sentences(systems, gold, trees):
        words, lines = sentence.words, []
        for names, tree in drawn:
            lines += [f"  {names}", *(f"    {line}" for line in tree_lines(words, tree))]
        plain = (printable(line).replace("\n", "\\x0a") for line in lines)
        rows = rows_text([row for frame in frames for row in frame])
        heading = [*heading_text(sentence), *map(notice_text, failures)]
        blocks.append("\n".join([*heading, *plain, *rows]))
    return "\n\n".join(blocks)


def _sentences(
    systems: Sequence[System], gold: System | None, trees: bool
) -> Iterator[tuple[ShownSentence, list[str], list[tuple[str, Tree]], list[list[Row]]]]:
    """Each sentence, its failures, each distinct tree with its owners, and each frame's rows."""
    shown = [gold, *systems] if gold else systems
    for versions in zip(*(map(as_shown, system.sentences) for system in shown), strict=True):
        worded = next((version for version in versions if set(version.words) != {"_"}), None)
        spaced = next((version for version in versions if version.gaps), versions[0])
        heading = replace(with_words(spaced, worded), error=None)
        failures = [
            f"{system.name}: {version.error}"
            for system, version in zip(shown, versions, strict=True)
            if version.error
        ]
        owners: dict[Tree, list[str]] = {}
        for system, sentence in zip(shown, versions, strict=True):
            if trees and sentence.tree:
                owners.setdefault(sentence.checked_tree(), []).append(system.name)
        frames = []
        for predicate in sorted({own for sentence in versions for own in sentence.predicates}):
            found = [
                next((f for f in s.frames or () if f.predicate == predicate), None)
                for s in versions
            ]
            rows: list[Row] = []
            for system, sentence, frame in zip(shown, versions, found, strict=True):
                if frame is None:
                    rows.append(Row(system.name, [], system is gold, "no frame"))
                    continue
                others = found[1:] if system is gold else [found[0] if gold else frame]
                if trees and sentence.tree:
                    frame = _with_paths(frame, sentence.tree, system)
                first, *rest = rows_of_frame(heading, frame, others, system is gold)
                rows += [replace(first, title=system.name, note=first.title), *rest]
            frames.append(rows)
        drawn = [(f"tree of {', '.join(names)}", tree) for tree, names in owners.items()]
        yield heading, failures, drawn, frames


def _with_paths(frame: Frame, tree: Tree, system: System) -> Frame:
    def path(argument: Argument) -> str:
        words = range(argument.start, argument.end)
        head = argument.head
        if head is None:
            head = min(words, key=lambda word: len(tree.ancestors(word)))
        if (pattern := tree.hop_pattern(frame.predicate, head)) is None:
            return "no path"
        component = system.components.get(pattern)
        return "up {}, down {}".format(*pattern) + f", component {component}" * (
            component is not None
        )

    return replace(frame, arguments=tuple(replace(a, meaning=path(a)) for a in frame.arguments))
