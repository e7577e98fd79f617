"""Universal Propositions 2.0, which gives every argument both as a head word and as a span.

A predicate's row ends in its roleset, its heads (`A0:1|A1:4`) and its spans (`A0:1-1|A1:3-4`). The
published files have only the ID before those, and take their words from a UD treebank. Merged
files, which are also what we write, have the treebank's ten columns there.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from srl_plugins.corpus.files import Block, CorpusError
from srl_plugins.corpus.formats import conllu
from srl_plugins.corpus.formats.columns import EMPTY, Table, is_number
from srl_plugins.corpus.roles import VERB_ROLES, Spelling, are_short, long_role, short_role
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source

_ROLESET, _HEADS, _SPANS = -3, -2, -1
_STAND_OFF_WIDTH, _MERGED_WIDTH = 4, conllu.WIDTH + 3
_ITEM = re.compile(r"([^\s:|]+):([0-9]{1,9})(?:-([0-9]{1,9}))?")


@dataclass(frozen=True)
class Layout:
    """One of the two ways to read a file: by the `column` of its heads, or that of its spans."""

    NAME: str
    column: int

    def fitting_lines(self, block: Block) -> int:
        """One more if the block has arguments in this layout's column."""
        rows = [
            row
            for row in conllu.word_table(block).rows
            if len(row) in (_STAND_OFF_WIDTH, _MERGED_WIDTH)
            and is_number(row[0])
            and all(cell == "_" or _ITEM.match(cell) for cell in row[_HEADS:])
        ]
        return len(rows) + any(row[self.column] != "_" for row in rows)

    def parse(self, block: Block) -> list[Sentence]:
        table = conllu.word_table(block)
        if not table.rows:
            return []
        table.check_numbering()
        merged = len(table.rows[0]) > conllu.WIDTH
        table.check_width(_MERGED_WIDTH if merged else _STAND_OFF_WIDTH)
        frames = tuple(
            self._frame(table, word)
            for word, row in enumerate(table.rows)
            if any(cell not in EMPTY for cell in row[_ROLESET:])
        )
        short = are_short(
            item[1] for row in table.rows for item in _ITEM.finditer(row[self.column])
        )
        source = Source(self.NAME, block.path, block.line, block.lines, short)
        if not merged:
            return [Sentence(("_",) * len(table.rows), frames, labelled=True, source=source)]
        tree = table.tree(conllu.HEAD, conllu.DEPREL)
        return [Sentence(table.column(conllu.FORM), frames, True, tree, source=source)]

    def _frame(self, table: Table, predicate: int) -> Frame:
        row, pieces = table.rows[predicate], []
        for item in row[self.column].split("|") if row[self.column] not in EMPTY else ():
            match = _ITEM.fullmatch(item)
            first, last = (int(match[2]), int(match[3] or match[2])) if match else (0, 0)
            fits = 1 <= first <= last <= len(table.rows)
            if not (match and fits) or (self.column == _HEADS and first < last):
                example = "A0:1" if self.column == _HEADS else "A0:1-2"
                cause = f"{item!r} is not a role with IDs of this sentence, as in {example}"
                raise table.error(predicate, cause)
            pieces.append(Argument(first - 1, last, long_role(match[1])))
        if self.column == _SPANS:
            pieces = _without_overlaps(predicate, pieces)
        return Frame.of_pieces(predicate, pieces, None if row[_ROLESET] in EMPTY else row[_ROLESET])

    def render(self, sentence: Sentence, spell: Spelling | None = None) -> str:
        cells = [["_"] * 3 for _ in sentence.words]
        for frame in sentence.frames or ():
            row, items = cells[frame.predicate], []
            for argument in frame.arguments:
                if self.column == _HEADS and argument.end - argument.start != 1:
                    raise CorpusError(
                        "a dependency format cannot hold an argument of several words"
                    )
                end = f"-{argument.end}" if self.column == _SPANS else ""
                items.append(f"{(spell or short_role)(argument.role)}:{argument.start + 1}{end}")
            row[_ROLESET] = frame.roleset or f"{frame.lemma or sentence.words[frame.predicate]}.01"
            row[self.column] = "|".join(items) or "_"
        if is_stand_off(sentence):
            sentence = replace(sentence, source=None)
        return conllu.render_with(sentence, self.NAME, conllu.WIDTH, cells)


def _without_overlaps(predicate: int, pieces: Iterable[Argument]) -> list[Argument]:
    """The spans were made by rule, and some overlap. The predicate wins, and then the narrower."""
    kept: list[Argument] = []
    taken = {predicate}
    for piece in sorted(pieces, key=lambda piece: piece.end - piece.start):
        words = range(piece.start, piece.end)
        if piece.role in VERB_ROLES or taken.isdisjoint(words):
            kept.append(piece)
            taken.update(words)
    return kept


HEADS = Layout("universal_propositions_2", _HEADS)
SPANS = Layout("universal_propositions_2_spans", _SPANS)
LAYOUTS = {layout.NAME: layout for layout in (HEADS, SPANS)}


def is_stand_off(sentence: Sentence) -> bool:
    """Whether it is from a published file, and so has no words."""
    source = sentence.source
    if source is None or source.format not in LAYOUTS:
        return False
    return len(_table(sentence).rows[0]) == _STAND_OFF_WIDTH


def merged(sentences: Sequence[Sentence], treebank: Sequence[Sentence]) -> Iterator[Sentence]:
    """With the treebank's words and trees. They are paired by `sent_id`, or else in order."""
    by_id = {conllu.comment(tree, "sent_id"): tree for tree in treebank}
    for index, sentence in enumerate(sentences):
        name = conllu.comment(sentence, "sent_id")
        tree = by_id.get(name) if name else None
        if not name and len(sentences) == len(treebank):
            tree = treebank[index]
        if tree is None or len(tree.words) != len(sentence.words):
            found = f"has {len(tree.words)} words at {tree.source}" if tree else "lacks it"
            raise CorpusError(
                f"{sentence.source}: the sentence {name or index + 1} has {len(sentence.words)} "
                f"words, and the treebank {found}. Give the treebank's release that the "
                "propositions were made for, which is UD 2.9 for the published ones."
            )
        assert sentence.source is not None
        cells = [row[_ROLESET:] for row in _table(sentence).rows]
        lines = conllu.render_with(tree, conllu.NAME, conllu.WIDTH, cells).rstrip("\n").split("\n")
        source = replace(sentence.source, lines=tuple(lines))
        yield replace(sentence, words=tree.words, tree=tree.tree, source=source)


def _table(sentence: Sentence) -> Table:
    source = sentence.source
    assert source is not None
    return conllu.word_table(Block(source.path, source.line, source.lines))
