"""The Finnish and Russian PropBanks: plain CoNLL-U, with the roles among the enhanced edges.

A predicate has `PBSENSE=syödä.1` in MISC. An argument of word 2 has `2:PBArg_0` or `2:PBArgM_tmp`
in DEPS.
"""

import re
from collections import defaultdict
from dataclasses import replace

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats import conllu
from srl_plugins.corpus.formats.columns import EMPTY, Table, role_cells
from srl_plugins.corpus.roles import Spelling, long_role
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source

NAME = "pbsense"

_DEPS, _MISC = 8, 9
_SENSE, _ROLE = "PBSENSE=", ":PBArg"
_EDGE = re.compile(r"([0-9]{1,9}):PBArg(M?)[_-]?(\S+)")
_OF_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+:")


def has_predicate(block: Block) -> bool:
    return any(_SENSE in line and not line.startswith("#") for line in block.lines)


def fitting_lines(block: Block) -> int:
    """More than CoNLL-U's count if the block has a predicate, and otherwise the same."""
    return conllu.fitting_lines(block) + has_predicate(block)


def parse(block: Block) -> list[Sentence]:
    source = Source(NAME, block.path, block.line, block.lines)
    return [
        replace(sentence, frames=_frames(conllu.word_table(block)), labelled=True, source=source)
        for sentence in conllu.parse(block)
    ]


def _frames(table: Table) -> tuple[Frame, ...]:
    rolesets: dict[int, str] = {}
    pieces = defaultdict(list)
    for word, row in enumerate(table.rows):
        for item in row[_MISC].split("|"):
            if item.startswith(_SENSE):
                rolesets[word] = item.removeprefix(_SENSE)
        for edge in row[_DEPS].split("|"):
            if _ROLE not in edge or _OF_EMPTY_NODE.match(edge):
                continue
            match = _EDGE.fullmatch(edge)
            if not match or not 1 <= int(match[1]) <= len(table.rows):
                raise table.error(word, f"{edge!r} is not a word's ID and a role, as in 2:PBArg_0")
            pieces[int(match[1]) - 1].append(Argument(word, word + 1, _role(match[2], match[3])))
    return tuple(
        Frame.of_pieces(word, pieces[word], rolesets.get(word) or None)
        for word in sorted({*rolesets, *pieces})
    )


def _role(modifier: str, name: str) -> str:
    if modifier:
        return f"ARGM-{name.upper()}"
    return f"ARG{name.upper()}" if len(name) == 1 else long_role(name)


def _label(role: str) -> str:
    if role.startswith("ARGM-"):
        return f"PBArgM_{role.removeprefix('ARGM-').lower()}"
    return f"PBArg_{role[-1] if re.fullmatch('ARG.', role) else role}"


def render(sentence: Sentence, spell: Spelling | None = None) -> str:
    """The layout has one spelling. The source's other edges and notes are kept."""
    source = sentence.source
    old = [["_", "_"]] * len(sentence.words)
    if source and source.format == NAME:
        table = conllu.word_table(Block(source.path, source.line, source.lines))
        old = [row[_DEPS:] for row in table.rows]
    cells = []
    for (deps, misc), (roleset, *roles) in zip(old, role_cells(sentence, _label), strict=True):
        edges = [edge for edge in deps.split("|") if edge not in EMPTY and _ROLE not in edge]
        for predicate, cell in zip(sentence.predicates, roles, strict=True):
            edges += [f"{predicate + 1}:{label}" for label in cell.split("|") if label != "_"]
        edges.sort(key=lambda edge: [int(number) for number in re.findall("^[0-9]{1,9}", edge)])
        notes = [n for n in misc.split("|") if n not in EMPTY and not n.startswith(_SENSE)]
        if roleset != "_":
            notes.insert(0, _SENSE + roleset)
        cells.append(["|".join(edges) or "_", "|".join(notes) or "_"])
    return conllu.render_with(sentence, NAME, _DEPS, cells)
