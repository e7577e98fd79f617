"""Telling the end of a heading, an item or a post from the end of a line that was only wrapped."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from srl_plugins.text.line_evidence import BULLET, STOPPED, LineEvidence
from srl_plugins.text.lines import Line, read_lines
from srl_plugins.text.rules import Rules
from srl_plugins.text.word_shapes import UNSPACED

# Lines are joined unless the log-odds of a break are above this: a cut loses more than a join.
_LEAST_LOG_ODDS = 0.8
# A heading seldom happens to fill a line among others that have no room for one more word.
_LEAST_WHEN_FILLED = 4.0
# In text without stops, nothing else would tell one post from the next.
_LEAST_FOR_POSTS = -0.4
# Below these log-odds, a sentence runs on even over blank lines. Text without capitals needs more.
_SURELY_WRAPPED, _SURELY_WRAPPED_UNCASED = -2.0, -4.0
# A line that is this many times as wide as a wrapped one was not wrapped with it.
_WIDER = 1.5
# With one more word, a wrapped line would fill this share of the width of the lines nearby.
_FULL, _FULL_UNSPACED = 0.9, 0.8
# It takes this many full lines, of this width, to show that a text is wrapped.
_LEAST_FULL_LINES, _LEAST_WIDTH = 3, 30
_SPLIT_WORD = re.compile(r"\w-")
# A shorter line may end in a dash of its own: "Thanks-".
_WIDEST_GREETING = 24
# A speaker's name, or the name of a form's field.
_LABEL = re.compile(r"[A-Z][\w.'-]*(?: [A-Z\d][\w.'-]*){0,2}: ")


def line_breaks(text: str, rules: Rules) -> Iterator[int]:
    """The starts of the lines into which no sentence runs on, in order."""
    if len(lines := read_lines(text)) < 2:
        return
    spacing = _line_spacing(lines, rules)
    evidence, reaches = (
        LineEvidence(lines, rules, spacing),
        [*map(_width_if_joined, lines, lines[1:]), 0],
    )
    for index, (line, following) in enumerate(pairwise(lines)):
        nearby = evidence.block_around(index)
        if (following.blanks and index + 1 not in spacing) or _opens_turn(line, following, rules):
            is_break = True
        elif UNSPACED.match(line.text[-1]) or UNSPACED.match(following.text):
            width = max(lines[other].width for other in nearby)
            is_break = line.text[-1] not in "，、；" and line.width < _FULL_UNSPACED * width
        elif (
            _opens_aside(line, following, rules)
            or _splits_word(line, following)
            or (reaches[index] and _are_plainly_wrapped(nearby, lines, reaches))
        ):
            is_break = False
        elif _is_headline(index, lines) or (
            _LABEL.match(following.text) and _LABEL.match(line.text)
        ):
            is_break = True
        else:
            is_break = evidence.log_odds(index) > _least_log_odds(index, lines, evidence)
        if is_break:
            yield following.start


def _least_log_odds(index: int, lines: Sequence[Line], evidence: LineEvidence) -> float:
    nearby = evidence.block_around(index)
    if evidence.is_uncased(index) or not any("." in lines[other].text for other in nearby):
        return _LEAST_FOR_POSTS
    width = max(_LEAST_WIDTH, *(lines[other].width for other in nearby))
    full = [other for other in nearby[:-1] if _with_next_word(*lines[other : other + 2]) > width]
    is_filled = index in full and len(full) >= max(_LEAST_FULL_LINES, len(nearby) - 2)
    return _LEAST_WHEN_FILLED if is_filled else _LEAST_LOG_ODDS


def _with_next_word(line: Line, following: Line) -> int:
    return line.width + 1 + len(following.text.split(maxsplit=1)[0])


def _width_if_joined(line: Line, following: Line) -> int:
    """The line's width with the next word, or 0 unless that word is in lower case."""
    if not following.text[0].islower() or BULLET.match(following.text):
        return 0
    return _with_next_word(line, following)


def _opens_turn(line: Line, following: Line, rules: Rules) -> bool:
    """A dash after a full stop opens a speaker's turn, in a language that writes dialogue so."""
    return following.text[0] in rules.dashes and line.text[-1] == "." and line.text[-2:] != ".."


def _opens_aside(line: Line, following: Line, rules: Rules) -> bool:
    """As in "—dijo Ana". After a colon or another such line, the dash opens a list's item."""

    def has_dash(text: str) -> bool:
        return text[0] in rules.dashes and text[0] != "-" and text[1:2].islower()

    return has_dash(following.text) and not (has_dash(line.text) or line.text[-1] == ":")


def _splits_word(line: Line, following: Line) -> bool:
    if not (_SPLIT_WORD.match(line.text[-2:]) and following.text[0].isalnum()):
        return False
    return following.text[0].islower() or line.width > _WIDEST_GREETING


def _are_plainly_wrapped(nearby: range, lines: Sequence[Line], reaches: Sequence[int]) -> bool:
    """Whether several full lines go on in lower case, in text that has capitals."""
    width = max(_LEAST_WIDTH, *(lines[index].width for index in nearby))
    full = sum(reaches[index] >= _FULL * width for index in nearby[:-1])
    return full >= _LEAST_FULL_LINES and not all(lines[index].text.islower() for index in nearby)


def _is_headline(index: int, lines: Sequence[Line]) -> bool:
    """Whether a line in capitals stands between the end of a sentence and ordinary text."""
    line, following = lines[index], lines[index + 1]
    if not (line.text.isupper() and line.text[-1].isalnum() and line.text.count(" ") > 1):
        return False
    opens = not index or line.blanks or STOPPED.search(lines[index - 1].text[-10:])
    return bool(opens) and following.text[0].isupper() and following.text[1:2].islower()


def _line_spacing(lines: Sequence[Line], rules: Rules) -> set[int]:
    """The lines whose blank lines above end no paragraph: at a page's top, or in double spacing.

    A sentence surely runs on into such a line, or into one of a row that is spaced in the same way
    and is about as wide.
    """
    evidence, spacing = LineEvidence(lines, rules, range(len(lines))), set()
    for index, (line, following) in enumerate(pairwise(lines), start=1):
        if index in spacing or not (
            0 < following.blanks < math.inf and _width_if_joined(line, following)
        ):
            continue
        if STOPPED.search(line.text[-10:]):
            continue
        most = _SURELY_WRAPPED_UNCASED if evidence.is_uncased(index - 1) else _SURELY_WRAPPED
        if evidence.log_odds(index - 1) < most:
            for side in range(index, 0, -1), range(index + 1, len(lines)):
                for other in side:
                    is_wider = lines[other - 1].width > _WIDER * line.width
                    if other in spacing or is_wider or lines[other].blanks != following.blanks:
                        break
                    spacing.add(other)
    return spacing
