"""Chinese PropBank 1.0 as released: propositions that point into Chinese Treebank's trees.

A line is `file sentence terminal tagger frameset inflection pointers-label ...`. The pointer `t:h`
is the node h levels above the part of speech of terminal t, where empty elements count.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from srl_plugins.corpus.files import CorpusError, StrPath, corpus_files, read_text
from srl_plugins.corpus.sentence import Argument, Frame, Sentence, Source
from srl_plugins.lexicon.rolesets import split_roleset

NAME = "chinese_propbank"
SPLITS = {
    "train": (range(81, 900),),
    "dev": (range(41, 81),),
    "test": (range(1, 41), range(900, 932)),
    "all": (range(10_000),),
}

_FILE_NUMBER = re.compile(r"chtb_(\d{1,9})", re.IGNORECASE)
_SENTENCE = re.compile(r"<S\b[^>]*>(.*?)</S>", re.DOTALL | re.IGNORECASE)
_LABELLED = re.compile(r"(\d+:\d+(?:[*,;]\d+:\d+)*)-(.+)")


@dataclass(frozen=True)
class _Parse:
    """An NLTK tree, and for each of its terminals how many real words come before it."""

    tree: Any
    words: tuple[str, ...]
    words_before: list[int]
    source: Source

    def span(self, pointer: str) -> tuple[int, int]:
        """The real words under a node; none for a trace."""
        terminal, height = map(int, pointer.split(":"))
        if terminal >= len(self.words_before) - 1:
            raise ValueError(f"the tree at {self.source} has no terminal {terminal}")
        leaf = self.tree.leaf_treeposition(terminal)
        if height >= len(leaf):
            raise ValueError(f"{pointer} points above the top of the tree at {self.source}")
        node = leaf[: len(leaf) - 1 - height]
        earlier = (self.tree[node[:depth]][: node[depth]] for depth in range(len(node)))
        first = sum(len(sibling.leaves()) for siblings in earlier for sibling in siblings)
        return self.words_before[first], self.words_before[first + len(self.tree[node].leaves())]


def read_chinese_propbank(
    propositions: StrPath, treebank: StrPath, split: str = "all", encoding: str = "gb18030"
) -> Iterator[Sentence]:
    """Every sentence, without empty elements, of the split's files that have a proposition."""
    if split not in SPLITS:
        raise CorpusError(f"The split is {split!r}; choose from {', '.join(SPLITS)}.")
    files = defaultdict(list)
    for path in corpus_files(treebank):
        if match := _FILE_NUMBER.match(path.name):
            files[int(match[1])].append(path)

    for number, lines in sorted(_lines_by_file(propositions, encoding).items()):
        if not any(number in numbers for numbers in SPLITS[split]):
            continue
        if len(files[number]) != 1:
            raise CorpusError(
                f"{lines[0][0]}: {treebank} has {len(files[number])} files numbered {number}; "
                "give the folder of the bracketed files, or a glob that finds each once"
            )
        parses = list(_parses(files[number][0], encoding))
        frames: list[dict[int, Frame]] = [{} for _ in parses]
        for where, fields in lines:
            try:
                if (index := int(fields[1])) >= len(parses):
                    raise ValueError(f"{files[number][0]} has no sentence {index}")
                frame = _frame(parses[index], fields)
            except ValueError as error:
                raise CorpusError(f"{where}: {error}") from None
            frames[index].setdefault(frame.predicate, frame)
        for parse, own in zip(parses, frames, strict=True):
            ordered = tuple(own[predicate] for predicate in sorted(own))
            yield Sentence(parse.words, ordered, labelled=True, source=parse.source)


def _lines_by_file(location: StrPath, encoding: str) -> dict[int, list[tuple[str, list[str]]]]:
    lines = defaultdict(list)
    for path in corpus_files(location):
        for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
            if not (fields := line.split()):
                continue
            file = _FILE_NUMBER.search(fields[0])
            if not file or len(fields) < 7 or not (fields[1] + fields[2]).isdecimal():
                raise CorpusError(
                    f"{path}, line {number}: not a proposition such as "
                    "'chtb_001.fid 0 2 gold 喜欢.01 ----- 0:1-ARG0 2:0-rel'"
                )
            lines[int(file[1])].append((f"{path}, line {number}", fields))
    if not lines:
        raise CorpusError(f"{location}: the file is empty")
    return lines


def _parses(path: Path, encoding: str) -> Iterator[_Parse]:
    from nltk import Tree

    text = read_text(path, encoding)
    for start, end in [match.span(1) for match in _SENTENCE.finditer(text)] or [(0, len(text))]:
        line = text.count("\n", 0, start) + 1
        try:
            # A word may be an ideographic space, which NLTK's own pattern takes for a separator.
            trees = Tree.fromstring(f"(ALL {text[start:end]})", leaf_pattern=r"[^ \t\n()]+")
        except ValueError:
            raise CorpusError(f"{path}, line {line}: the tree's brackets do not match") from None
        for part, tree in enumerate(trees):
            if not isinstance(tree, Tree):
                raise CorpusError(f"{path}, line {line}: {tree!r} stands outside any tree")
            if any(len(node) > 1 and str in map(type, node) for node in tree.subtrees()):
                raise CorpusError(f"{path}, line {line}: a word lacks its own (TAG word) brackets")
            tagged = tree.pos()
            yield _Parse(
                tree,
                tuple(word for word, tag in tagged if tag != "-NONE-"),
                list(accumulate((tag != "-NONE-" for _, tag in tagged), initial=0)),
                Source(NAME, str(path), line, part=part),
            )


def _frame(parse: _Parse, fields: list[str]) -> Frame:
    predicate, end = parse.span(f"{fields[2]}:0")
    if predicate == end:
        raise ValueError(f"terminal {fields[2]} is an empty element, and cannot be a predicate")
    pieces = []
    for field in fields[6:]:
        if not (match := _LABELLED.fullmatch(field)):
            raise ValueError(f"{field!r} is not a pointer and a label, such as 0:1-ARG0")
        role = "V" if match[2].lower() == "rel" else re.sub(r"^(ARG\d)-.*", r"\1", match[2])
        # A trace chain stands for one argument: its overt member nearest the predicate.
        members = filter(None, (_spans(parse, member) for member in match[1].split("*")))
        nearest = min(members, key=lambda spans: _distance(spans, predicate), default=[])
        pieces += [Argument(*span, f"C-{role}" if i else role) for i, span in enumerate(nearest)]
    return Frame.of_pieces(predicate, pieces, fields[4], split_roleset(fields[4])[0])


def _spans(parse: _Parse, pointers: str) -> list[tuple[int, int]]:
    """The pieces of a split argument, with those that touch made one."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted(map(parse.span, re.split("[,;]", pointers))):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        elif start < end:
            spans.append((start, end))
    return spans


def _distance(spans: list[tuple[int, int]], predicate: int) -> float:
    """A member that holds the predicate cannot be its argument, so it counts as the farthest."""
    nearest = min(max(start - predicate, predicate + 1 - end) for start, end in spans)
    return nearest if nearest > 0 else math.inf
