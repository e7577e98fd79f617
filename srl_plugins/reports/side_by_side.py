"""Several systems' frames beside the gold, with their trees and each argument's path in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape

from srl_plugins.corpus import Argument, Frame, Sentence, Tree
from srl_plugins.reports.frame_page import as_page, row_html
from srl_plugins.reports.frame_rows import Row, rows_of_frame
from srl_plugins.reports.frame_text import rows_text
from srl_plugins.reports.rendering import printable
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
    for words, drawn, frames in _sentences(systems, gold, trees):
        parts = [f'<p class="sentence" dir="auto">{escape(" ".join(words))}</p>']
        parts += [
            f"<figure><figcaption>{escape(names)}</figcaption>{tree_svg(words, tree)}</figure>"
            for names, tree in drawn
        ]
        parts += [f'<div class="frame">{"".join(map(row_html, rows))}</div>' for rows in frames]
        sections.append(f"<section>{''.join(parts)}</section>")
    return as_page("\n".join(sections))


def systems_text(systems: Sequence[System], gold: System | None, trees: bool) -> str:
    blocks = []
    for words, drawn, frames in _sentences(systems, gold, trees):
        lines = [" ".join(words)]
        for names, tree in drawn:
            lines += [f"  {names}", *(f"    {line}" for line in tree_lines(words, tree))]
        plain = (printable(line).replace("\n", "\\x0a") for line in lines)
        blocks.append("\n".join([*plain, *rows_text([row for own in frames for row in own])]))
    return "\n\n".join(blocks)


def _sentences(
    systems: Sequence[System], gold: System | None, trees: bool
) -> Iterator[tuple[Sequence[str], list[tuple[str, Tree]], list[list[Row]]]]:
    """For each: its words, each distinct tree with its owners, and each predicate's rows."""
    shown = [gold, *systems] if gold else systems
    for versions in zip(*(system.sentences for system in shown), strict=True):
        words = next((own.words for own in versions if set(own.words) != {"_"}), versions[0].words)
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
                first, *rest = rows_of_frame(words, frame, others, system is gold)
                rows += [replace(first, title=system.name, note=first.title), *rest]
            frames.append(rows)
        yield words, [(f"tree of {', '.join(own)}", tree) for tree, own in owners.items()], frames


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
