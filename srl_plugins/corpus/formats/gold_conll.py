"""The two `.gold_conll` layouts. Both start with document, part, word number, word, POS, parse bit.

CoNLL-2012 goes on with lemma, frameset, word sense, speaker, named entity, a column per predicate
and coreference. PropBank's release goes on with frame file, roleset and a column per predicate.
"""

import re
from dataclasses import dataclass

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats import brackets
from srl_plugins.corpus.formats.brackets import NO_TARGET, is_bracket_cell, split_row
from srl_plugins.corpus.formats.columns import UNSET, Table
from srl_plugins.corpus.roles import Spelling, long_role
from srl_plugins.corpus.sentence import Frame, Sentence
from srl_plugins.lexicon.rolesets import split_roleset

DOCUMENT, PART, NUMBER, WORD, POS, PARSE_BIT, LEMMA, SENSE = range(8)


def word_table(block: Block) -> Table:
    offsets = [i for i, line in enumerate(block.lines) if not line.startswith("#")]
    return Table(block, [split_row(block.lines[offset]) for offset in offsets], offsets)


def with_documents_closed(text: str) -> str:
    """An `#end document` is kept with the sentence after it, so the last one has to be put back."""
    marks = re.findall(r"(?m)^#(begin|end) document", text)
    return f"{text}#end document\n" if marks[-1:] == ["begin"] else text


def _predicates(table: Table) -> list[int]:
    return [i for i, row in enumerate(table.rows) if row[SENSE:][:1] not in ([], [NO_TARGET])]


@dataclass(frozen=True)
class Layout:
    """`before` and `after` are placeholders for the columns around those of the predicates."""

    NAME: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    whole_rolesets: bool

    @property
    def _first(self) -> int:
        return SENSE + 1 + len(self.before)

    def fitting_lines(self, block: Block) -> int:
        table = word_table(block)
        end = self._first + len(_predicates(table))
        return sum(
            len(row) == end + len(self.after)
            and row[PART].isdigit()
            and row[NUMBER].isdigit()
            and all(map(is_bracket_cell, row[self._first : end]))
            for row in table.rows
        )

    def parse(self, block: Block) -> list[Sentence]:
        table = word_table(block)
        if not table.rows:
            return []
        predicates = _predicates(table)
        table.check_width(self._first + len(self.after), len(predicates))
        table.check_numbering(NUMBER, first=0)
        frames = []
        for column, predicate in enumerate(predicates, start=self._first):
            row = table.rows[predicate]
            lemma, sense = row[LEMMA], row[SENSE]
            roleset = brackets.roleset_of(NO_TARGET if self.whole_rolesets else lemma, sense)
            if self.whole_rolesets and sense != UNSET:
                lemma = split_roleset(sense)[0]
            pieces = brackets.read_pieces(table, column)
            frames.append(
                Frame.of_pieces(predicate, pieces, roleset, None if lemma == NO_TARGET else lemma)
            )
        source = brackets.bracket_source(self.NAME, block)
        return [Sentence(table.column(WORD), tuple(frames), labelled=True, source=source)]

    def render(self, sentence: Sentence, spell: Spelling | None = None) -> str:
        source = sentence.source
        if source and source.format == self.NAME:
            table = word_table(Block(source.path, source.line, source.lines))
            lines, rows, offsets = list(source.lines), table.rows, table.offsets
        else:
            # OntoNotes marks a sentence without a parse by the tag XX.
            blanks = ["XX", "-", "-", "-", *self.before, *self.after]
            words = map(brackets.as_cell, sentence.words)
            rows = [["-", "0", str(number), word, *blanks] for number, word in enumerate(words)]
            lines, offsets = [""] * len(rows), range(len(rows))
        frames = {frame.predicate: frame for frame in sentence.frames or ()}
        cells = brackets.bracket_cells(sentence, spell or long_role)
        for word, (offset, row) in enumerate(zip(offsets, rows, strict=True)):
            row[SENSE] = NO_TARGET
            if word in frames:
                lemma, sense = brackets.lemma_and_sense(sentence, frames[word])
                sense = "XX" if sense == NO_TARGET else sense
                row[SENSE] = f"{lemma}.{sense}" if self.whole_rolesets else sense
                if not self.whole_rolesets or row[LEMMA] == NO_TARGET:
                    row[LEMMA] = lemma
            after = row[len(row) - len(self.after) :]
            lines[offset] = " ".join([*row[: self._first], *cells[word], *after])
        return "\n".join(lines) + "\n\n"


CONLL2012 = Layout("conll2012", before=("-", "-", "*"), after=("-",), whole_rolesets=False)
PROPBANK = Layout("propbank_conll", before=(), after=(), whole_rolesets=True)
