"""The features by which a line's end is judged to end a sentence, or to be only a wrap."""

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Sequence
from itertools import pairwise, starmap
from statistics import fmean, median_high
from typing import TypeVar

from srl_plugins.text.classifiers import classifiers, log_odds, word_class
from srl_plugins.text.clauses import boundary_log_odds
from srl_plugins.text.conventions import STRAIGHT_QUOTES
from srl_plugins.text.lines import Line
from srl_plugins.text.rules import Rules
from srl_plugins.text.word_shapes import EMOJI, shape

Value = TypeVar("Value")

_TOKEN = re.compile(r"[#@]?\w+|[:;]-?[()DP](?!\w)|\S")
BULLET = re.compile(
    r"(?P<glyph>[•◦▪‣●○■☐✓➢\uf0b7])|(?P<dash>[-*+–—·]\s)|(?P<hash>#{1,6}\s)|(?P<rule>[=\-_*]{3,}$)"
    r"|(?P<number>(?:\d{1,2}(?:\.\d+)*[.)]|\(?[a-z]\)|\(\d{1,2}\)|[a-z]\.)\s)"
)
STOPPED = re.compile(r"""[.!?…]["'”’»)\]]*$""")
_INNER_STOP = re.compile(r"""[a-z][.!?]["'”’)]? +["“]?[A-Z]""")
# How many characters are read at each end of a line, and how many lines on each side of it.
_EDGE, _NEIGHBOURS = 100, 4
_LENGTHS = (8, 14, 22, 32, 45, 60, 82, 105, 135, 200)
_FILLS = (0.3, 0.5, 0.65, 0.8, 0.9, 1.001)
_CLAUSE_ODDS = (-8, -6.5, -5, -4, -3, -2, -1, 0, 1)
_WORD = re.compile(r"\w+?(?=n't)|n't|'(?<=\w')\w+|\w+")
_RATIOS = (0.3, 0.55, 0.75, 0.88, 1.14, 1.35, 1.8, 3.3)


class _Words:
    """What a line's words show, whatever the lines around it."""

    def __init__(self, line: Line, tags: dict[str, str]) -> None:
        text = line.text
        head = text[:_EDGE].translate(STRAIGHT_QUOTES)
        tail = text[-_EDGE:].translate(STRAIGHT_QUOTES).replace("\xad", "-").rstrip("\ufe0f")
        first, last = _TOKEN.findall(head), ["|", "|", *_TOKEN.findall(tail)]
        self.first = [_Token(token, tags) for token in [*first, "|"][:2]]
        self.last = [_Token(token, tags) for token in last[:-3:-1]]
        self.first_words, self.last_words = _WORD.findall(head)[:3], _WORD.findall(tail)[-3:]
        self.first_length = len(re.split(r"\s|(?<=\w-)", head, maxsplit=1)[0])
        self.attached = not tail[-2:-1].isspace()
        self.bullet = bullet.lastgroup if (bullet := BULLET.match(head)) else None
        self.stopped = STOPPED.search(tail) is not None
        self.inner_stop = _INNER_STOP.search(tail) is not None
        self.unclosed = tail.rfind("(") > tail.rfind(")")
        self.lower = head[0].islower()
        long_words = [token for token in first if len(token) > 3 and token.isalpha()]
        capitals = sum(word[0].isupper() for word in long_words)
        self.case = "upper" if head.isupper() else _share(capitals, len(long_words))


class _Token:
    def __init__(self, token: str, tags: dict[str, str]) -> None:
        self.word = token.lower()
        if EMOJI.match(token) or (len(token) > 1 and token[0] in "#@:;"):
            self.word = self.tag = self.kind = token[0] if token[0] in "#@" else "emoji"
            return
        self.tag = word_class(self.word, tags)
        if not token[0].isalpha():
            self.kind = "0" if token[0].isdigit() else token
        elif token.islower():
            self.kind = "a"
        else:
            # A capital on a word that seldom has one is the best sign of a new sentence.
            usual = "rare" if self.word not in tags else "name" if self.tag == "NNP" else "word"
            self.kind = f"{'A' if shape(token) == 3 else 'Aa'}-{usual}"


class _OnDemand(dict[int, Value]):
    """Works out a line's value when it is first needed, which in one-line paragraphs is never."""

    def __init__(self, compute: Callable[[int], Value]) -> None:
        self._compute = compute

    def __missing__(self, index: int) -> Value:
        self[index] = self._compute(index)
        return self[index]


class LineEvidence:
    """The features of each line end: the words around it, and the layout of the lines nearby."""

    def __init__(self, lines: Sequence[Line], rules: Rules, spacing: Container[int] = ()) -> None:
        """`spacing` holds the lines whose blank lines above end no paragraph."""
        self._lines, self._rules = lines, rules
        starts = [i for i, line in enumerate(lines) if line.blanks and i not in spacing]
        bounds = pairwise([0, *starts, len(lines)])
        self._blocks = [block for block in starmap(range, bounds) for _ in block]
        self._words = _OnDemand(lambda i: _Words(lines[i], classifiers(rules.weights).tags))
        self._clause_odds = _OnDemand(self._clause_log_odds)

    def block_around(self, index: int) -> range:
        """The lines nearby that belong to the same paragraph."""
        block = self._blocks[index]
        return range(
            max(block.start, index - _NEIGHBOURS), min(block.stop, index + _NEIGHBOURS + 2)
        )

    def is_uncased(self, index: int) -> bool:
        """Whether the lines nearby all begin in lower case, and end without a stop."""
        nearby = map(self._words.__getitem__, self.block_around(index))
        return all(words.lower and not words.stopped for words in nearby)

    def log_odds(self, index: int) -> float:
        """That no sentence runs on from `lines[index]`."""
        return log_odds(classifiers(self._rules.weights).lines, self.features(index))

    def features(self, index: int) -> list[str]:
        """For the end of `lines[index]`, which is not the last line of its paragraph."""
        line, following = self._words[index], self._words[index + 1]
        (last, before), (first, second) = line.last, following.first
        start = "bullet" if following.bullet else first.kind
        end = "word" if last.word[0].isalnum() and last.kind != "emoji" else last.kind
        features = [
            "",
            f"word {last.word} |",
            f"word | {first.word} {first.kind}",
            f"words {before.word} {last.word} |",
            f"words | {first.word} {second.word}",
            f"tag {last.tag} {last.kind} |",
            f"tag | {first.tag} {first.kind}",
            f"tags {before.tag} {last.tag} |",
            f"tags {last.tag} | {first.tag} {following.lower}",
            f"tags | {first.tag} {second.tag}",
            f"kinds {last.kind} {line.attached} | {start}",
            f"kinds {before.kind} {last.kind} | {start}",
            f"kinds {end} | {start} {second.kind}",
            f"bullets {line.bullet} | {following.bullet}",
        ]
        # Where the other lines end in the middle of a clause, the text is wrapped.
        nearby = [self._clause_odds[i] for i in self.block_around(index)[:-1] if i != index]
        here = bisect_right(_CLAUSE_ODDS, self._clause_odds[index])
        mean = bisect_right(_CLAUSE_ODDS, fmean(nearby)) if nearby else None
        least = bisect_right(_CLAUSE_ODDS, min(nearby)) if nearby else None
        clauses = [f"clause {here}", f"clauses {mean} {min(len(nearby), 3)}", f"least {least}"]
        # Layout tells more when the words leave the question open, so it is also paired with them.
        opening = start if start in ("a", "bullet", "Aa-word") else "other"
        if self.is_uncased(index):
            opening = "uncased"
        for fact in [*clauses, *self._layout(index)]:
            features += [fact, f"{fact} | {opening} {line.stopped}"]
        return features

    def _clause_log_odds(self, index: int) -> float:
        before, after = self._words[index].last_words, self._words[index + 1].first_words
        return boundary_log_odds(before, after, self._rules)

    def _layout(self, index: int) -> list[str]:
        lines, words = self._lines, self._words
        around = range(max(0, index - _NEIGHBOURS), min(len(lines), index + _NEIGHBOURS + 2))
        block = self.block_around(index)
        # The width that each line would have with one more word.
        reach = {i: lines[i].width + 1 + words[i + 1].first_length for i in block[:-1]}
        others = [i for i in block[:-1] if i != index]
        width, widest = lines[index].width, max(lines[i].width for i in block)
        length = bisect_right(_LENGTHS, width)
        fill = bisect_right(_FILLS, reach[index] / widest)

        # The lines nearby that plainly run on show the width, also from another paragraph.
        running = [
            lines[i].width
            for i in around[:-1]
            if i != index and words[i + 1].lower and not words[i].stopped
            if i + 1 in self._blocks[i]
        ]
        usual = bisect_right(_FILLS, reach[index] / median_high(running)) if running else None
        unstopped = [i for i in others if not words[i].stopped]
        full = _share(sum(reach[i] > widest for i in unstopped), len(unstopped))
        nearly = _share(sum(reach[i] > 0.8 * widest for i in unstopped), len(unstopped))
        lower = _share(sum(words[i].lower for i in block if i != index + 1), len(block) - 1)
        stopped = _share(sum(words[i].stopped for i in block), len(block))
        bullets = min(2, sum(bool(words[i].bullet) for i in block if i != index + 1))
        count = min(len(unstopped), 4)

        line, following = words[index], words[index + 1]
        is_first = index == block[0]
        is_last = index + 1 == block[-1]
        begins = "first" if is_first else "stop" if words[index - 1].stopped else "open"
        prose = f"{words[block[0]].lower} {words[block[-1]].stopped}"
        above = None if is_first else bisect_right(_RATIOS, lines[index - 1].width / width)
        below = bisect_right(_RATIOS, lines[index + 1].width / width)
        indent = lines[index + 1].indent - lines[index].indent
        return [
            f"length {length}",
            f"length, fill {length} {fill}",
            f"fill, full {fill} {full} {count}",
            f"fill, nearly {fill} {nearly} {count}",
            f"fill, usual {fill} {usual}",
            f"usual {usual} {min(len(running), 3)}",
            f"lower {lower} {line.lower} {prose}",
            f"stopped {stopped} {prose}",
            f"inner stop {line.inner_stop} {following.inner_stop} {following.stopped}",
            f"bullets {bullets} {line.bullet} {fill > 4}",
            f"case {line.case} {following.case}",
            f"begins {begins} {line.lower} {line.case}",
            f"begins, length {begins} {line.lower} {length}",
            f"above {above} {begins}",
            f"below {below} {is_last} {following.stopped}",
            f"indent {(indent > 0) - (indent < 0)} {bool(line.bullet)}",
            f"unclosed {line.unclosed}",
        ]


def _share(part: int, whole: int) -> str:
    if not part:
        return "none" if whole else "-"
    return "all" if part == whole else "most" if 2 * part > whole else "few"
