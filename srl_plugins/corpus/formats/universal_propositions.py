"""Universal Propositions 1.0, in its two layouts. Both end in a role column per predicate.

English: the ten CoNLL-U columns and the roleset; long role names, with `V` on the predicate.
Other languages: eight CoNLL-U columns, `Y` on predicates and the roleset; short role names.
"""

from dataclasses import dataclass

from srl_plugins.corpus.files import Block
from srl_plugins.corpus.formats import conllu
from srl_plugins.corpus.formats.columns import EMPTY, Table, role_cells
from srl_plugins.corpus.roles import Spelling, long_role, short_role
from srl_plugins.corpus.sentence import Sentence


@dataclass(frozen=True)
class Layout:
    NAME: str
    roleset_column: int
    has_flag_column: bool

    def _predicates(self, table: Table) -> list[int]:
        flagged = table.filled(self.roleset_column - 1) if self.has_flag_column else []
        return sorted({*flagged, *table.filled(self.roleset_column)})

    def _is_unannotated(self, table: Table) -> bool:
        return all(len(row) == self.roleset_column for row in table.rows)

    def fitting_lines(self, block: Block) -> int:
        table = conllu.word_table(block)
        flags = [row[8:9] for row in table.rows]
        if any(flag not in _FLAGS for flag in flags) if self.has_flag_column else ["Y"] in flags:
            return 0
        predicates = 0 if self._is_unannotated(table) else len(self._predicates(table))
        return conllu.fitting_rows(table, self.roleset_column + 1 + predicates)

    def parse(self, block: Block) -> list[Sentence]:
        table = conllu.word_table(block)
        if not table.rows:
            return []
        table.check_numbering()
        frames = None
        if not self._is_unannotated(table):
            predicates = self._predicates(table)
            table.check_width(self.roleset_column + 1, len(predicates))
            frames = table.frames(predicates, self.roleset_column)
        sentence = Sentence(
            table.column(conllu.FORM),
            frames,
            labelled=frames is not None,
            tree=table.tree(conllu.HEAD, conllu.DEPREL),
            source=table.source(self.NAME, self.roleset_column + 1),
        )
        return [sentence]

    def render(self, sentence: Sentence, spell: Spelling | None = None) -> str:
        if self.has_flag_column:
            cells = role_cells(sentence, spell or short_role)
            cells = [["_" if row[0] == "_" else "Y", *row] for row in cells]
        elif sentence.frames is None:
            cells = [[] for _ in sentence.words]
        else:
            cells = role_cells(sentence, spell or long_role, mark_verb=True)
        kept = self.roleset_column - self.has_flag_column
        return conllu.render_with(sentence, self.NAME, kept, cells)


_FLAGS = [[flag] for flag in ("Y", *EMPTY)]

ENGLISH = Layout("universal_propositions", roleset_column=10, has_flag_column=False)
OTHER_LANGUAGES = Layout("universal_propositions_flagged", roleset_column=9, has_flag_column=True)
