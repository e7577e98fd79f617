"""CoNLL-2005 as the scripts of LISA, deep_srl and crfsrl leave it. These are read, not written."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from srl_plugins.corpus.files import Block, CorpusError
from srl_plugins.corpus.formats import conllu
from srl_plugins.corpus.formats.bio import TAG, has_short_roles, tagged_spans
from srl_plugins.corpus.formats.brackets import NO_TARGET, roleset_of, split_row
from srl_plugins.corpus.formats.columns import Table
from srl_plugins.corpus.roles import Spelling
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source


class _Layout:
    NAME: str

    def render(self, sentence: Sentence, spell: Spelling | None = None) -> str:
        raise CorpusError(f"The {self.NAME} layout can be read, but not written.")

    def _source(self, block: Block, offset: int, columns: Sequence[Sequence[str]]) -> Source:
        return Source(self.NAME, block.path, block.line + offset, (), has_short_roles(columns))


def _spans(tags: Sequence[str], block: Block, offset: int) -> list[Argument]:
    try:
        return tagged_spans(tags)
    except ValueError as error:
        raise block.error(offset, f"in the sentence that starts here, {error}") from None


class Lisa(_Layout):
    """Fourteen columns with the word, its tags, head and sense; then BIO for each predicate."""

    NAME = "lisa"
    _NUMBER, _WORD, _POS, _HEAD, _RELATION, _SENSE, _TARGET, _WIDTH = 2, 3, 4, 6, 7, 9, 10, 14

    def fitting_lines(self, block: Block) -> int:
        return sum(
            len(row) >= self._WIDTH
            and (row[self._NUMBER], row[self._HEAD].isdigit()) == (str(number), True)
            and all(map(TAG.fullmatch, row[self._WIDTH :]))
            for number, row in enumerate(map(split_row, block.lines))
        )

    def parse(self, block: Block) -> list[Sentence]:
        table = Table(block, list(map(split_row, block.lines)), range(len(block.lines)))
        targets = (row[self._TARGET : self._TARGET + 1] for row in table.rows)
        predicates = [word for word, own in enumerate(targets) if own not in ([], [NO_TARGET])]
        table.check_width(self._WIDTH, len(predicates))
        table.check_numbering(self._NUMBER, first=0)
        columns = [table.column(self._WIDTH + place) for place in range(len(predicates))]
        frames = []
        for word, tags in zip(predicates, columns, strict=True):
            lemma, sense = table.rows[word][self._TARGET], table.rows[word][self._SENSE]
            frames.append(
                Frame.of_pieces(word, _spans(tags, block, 0), roleset_of(lemma, sense), lemma)
            )
        words, tree = table.column(self._WORD), table.tree(self._HEAD, self._RELATION)
        source = self._source(block, 0, columns)
        return [
            Sentence(words, tuple(frames), True, tree, source=source, tags=table.column(self._POS))
        ]


class DeepSrl(_Layout):
    """A line for each predicate: its position from 0, the words, `|||`, and their BIO tags."""

    NAME = "deep_srl"
    _LINE = re.compile(r"([0-9]{1,9})[ \t]+(.+)[ \t]\|\|\|[ \t]+(.+)")

    def fitting_lines(self, block: Block) -> int:
        return sum(" ||| " in line and bool(self._LINE.fullmatch(line)) for line in block.lines)

    def parse(self, block: Block) -> list[Sentence]:
        """Lines in a row are one sentence if they have its words, and its predicates in order."""
        sentences: list[Sentence] = []
        for offset, line in enumerate(block.lines):
            if not (match := self._LINE.fullmatch(line)):
                raise block.error(offset, "the line is not POSITION WORDS ||| TAGS")
            predicate, words, tags = int(match[1]), tuple(split_row(match[2])), split_row(match[3])
            if not predicate < len(words) == len(tags):
                cause = f"{len(words)} words need as many tags, and a position among them"
                raise block.error(offset, cause)
            frame = Frame.of_pieces(predicate, _spans(tags, block, offset))
            if (
                sentences
                and sentences[-1].words == words
                and sentences[-1].predicates[-1] < predicate
            ):
                sentences[-1] = replace(
                    sentences[-1], frames=(*sentences[-1].labelled_frames, frame)
                )
            else:
                sentences.append(
                    Sentence(words, (frame,), True, source=self._source(block, offset, [tags]))
                )
        return sentences


class CrfSrl(_Layout):
    """CoNLL-U whose ninth column has `0:[prd]` on a predicate, or `3:B-A0` for word 3's role."""

    NAME = "crfsrl"
    _ROLES = 8
    _ITEM = re.compile(r"0:\[prd\]|([1-9][0-9]{0,8}):([BI]-\S+)")

    def fitting_lines(self, block: Block) -> int:
        """More than CoNLL-U's count if the block has a predicate, and otherwise the same."""
        return conllu.fitting_lines(block) + sum("0:[prd]" in line for line in block.lines)

    def parse(self, block: Block) -> list[Sentence]:
        return [self._with_roles(sentence, block) for sentence in conllu.parse(block)]

    def _with_roles(self, sentence: Sentence, block: Block) -> Sentence:
        table, length = conllu.word_table(block), len(sentence.words)
        columns: dict[int, list[str]] = defaultdict(lambda: ["O"] * length)
        for word, cell in enumerate(table.column(self._ROLES)):
            for item in cell.split("|") if cell != "_" else ():
                if not (match := self._ITEM.fullmatch(item)) or int(match[1] or 0) > length:
                    raise table.error(
                        word, f"{item!r} is neither 0:[prd] nor a word's number and a tag"
                    )
                tags = columns[int(match[1]) - 1 if match[1] else word]
                tags[word] = match[2] or tags[word]
        frames = tuple(Frame.of_pieces(own, tagged_spans(columns[own])) for own in sorted(columns))
        source = self._source(block, 0, list(columns.values()))
        return replace(sentence, frames=frames, labelled=True, source=source)


LAYOUTS = (Lisa(), DeepSrl(), CrfSrl())
NAMES = tuple(layout.NAME for layout in LAYOUTS)
