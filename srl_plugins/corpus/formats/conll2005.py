"""CoNLL-2005 as users paste it together: some columns, the target, then a column per predicate.

The layouts differ in how many columns come before the target. The word is the first of them.

    0  props            what the official scorer reads
    1  words_props      word
    3  conll2005_4      word, POS, parse bit; Chinese PropBank is usually converted to this
    5  conll2005        word, POS, parse bit, named entity, sense
    6  conll2005_7      word, POS, chunk, clause, then named entity and sense, or parse bit and
                        named entity

There are no comments: a line that starts with `#` is a word.
"""

from dataclasses import dataclass

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats import brackets
from srl_plugins.corpus.formats.brackets import NO_TARGET, is_bracket_cell, roleset_of, split_row
from srl_plugins.corpus.formats.columns import Table
from srl_plugins.corpus.roles import Spelling, short_role
from srl_plugins.corpus.sentence import Frame, Sentence

UNKNOWN_WORD = "_"
_FIRST_TARGET_AFTER_SENSE = 4


@dataclass(frozen=True)
class Layout:
    NAME: str
    target_column: int

    def _predicates(self, rows: list[list[str]]) -> list[int]:
        target = self.target_column
        return [i for i, row in enumerate(rows) if len(row) > target and row[target] != NO_TARGET]

    def fitting_lines(self, block: Block) -> int:
        rows = [split_row(line) for line in block.lines]
        first = self.target_column + 1
        width = first + len(self._predicates(rows))
        return sum(
            len(row) == width
            and not is_bracket_cell(row[self.target_column])
            and all(map(is_bracket_cell, row[first:]))
            for row in rows
        )

    def parse(self, block: Block) -> list[Sentence]:
        table = Table(block, [split_row(line) for line in block.lines], range(len(block.lines)))
        target = self.target_column
        predicates = self._predicates(table.rows)
        table.check_width(target + 1, len(predicates))
        frames = []
        for column, predicate in enumerate(predicates, start=target + 1):
            row = table.rows[predicate]
            sense = row[target - 1] if target >= _FIRST_TARGET_AFTER_SENSE else NO_TARGET
            pieces, lemma = brackets.read_pieces(table, column), row[target]
            frames.append(Frame.of_pieces(predicate, pieces, roleset_of(lemma, sense), lemma))
        words = table.column(0) if target else (UNKNOWN_WORD,) * len(table.rows)
        source = brackets.bracket_source(self.NAME, block)
        return [Sentence(words, tuple(frames), labelled=True, source=source)]

    def render(self, sentence: Sentence, spell: Spelling | None = None) -> str:
        source, target = sentence.source, self.target_column
        if source and source.format == self.NAME:
            rows = [split_row(line)[:target] for line in source.lines]
        else:
            blanks = ["-", *"*" * (target - 3), "-"]
            rows = [[brackets.as_cell(word), *blanks][:target] for word in sentence.words]
        has_senses = target >= _FIRST_TARGET_AFTER_SENSE and not is_bracket_cell(rows[0][-1])
        frames = {frame.predicate: frame for frame in sentence.frames or ()}
        cells = brackets.bracket_cells(sentence, spell or short_role)
        for word, row in enumerate(rows):
            lemma = sense = NO_TARGET
            if word in frames:
                lemma, sense = brackets.lemma_and_sense(sentence, frames[word])
            if has_senses:
                row[-1] = sense
            row += [lemma, *cells[word]]
        return brackets.join_rows(rows)


PROPS = Layout("props", 0)
FULL = Layout("conll2005", 5)
LAYOUTS = (
    FULL,
    PROPS,
    Layout("words_props", 1),
    *(Layout(f"conll2005_{target + 1}", target) for target in (2, 3, 4, 6)),
)
NAMES = tuple(layout.NAME for layout in LAYOUTS)
