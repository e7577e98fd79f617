"""Cutting speech that was written down without punctuation at its likely clause boundaries."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from srl_plugins.corpus.sentence import MAX_WORDS
from srl_plugins.text.classifiers import classifiers, log_odds, word_class
from srl_plugins.text.conventions import STRAIGHT_QUOTES
from srl_plugins.text.edits import Span
from srl_plugins.text.rules import Rules

_STOPS = frozenset(".!?…。！？")
_MARKS = _STOPS | frozenset(",;:()—，；：、")
# The most words that are taken for one sentence: without any punctuation, between two marks, and
# without a stop.
_MOST_UNMARKED, _MOST_BETWEEN_MARKS, _MOST_UNSTOPPED = 30, 70, 120
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 50
# A cut is made where its log-odds are above this, or where a piece would grow too long.
_LEAST_LOG_ODDS = -1.2
# The weights know no case. These log-odds are added for a capital on a common word.
_CAPITAL = 4.0
_REACH = 3


def split_clauses(text: str, spans: list[Span], rules: Rules) -> list[list[Span]]:
    """The pieces of a run-on sentence. Any other sentence stays whole."""
    if len(spans) <= _MOST_UNMARKED or not _runs_on([text[start] for start, _ in spans]):
        return [spans]
    model = classifiers(rules.weights)
    places = [index for index, (start, _) in enumerate(spans) if text[start] not in _MARKS]
    words = [text[slice(*spans[index])] for index in places]
    # No piece should begin with a mark, or inside a written word such as "didn't".
    gains = [-100.0] * len(spans)
    capitals = _telling_capitals(words, model.tags, rules)
    evidence = clause_features(words, model.tags)
    for index, features, capital in zip(places, evidence, capitals, strict=True):
        if text[spans[index][0] - 1] == " " or not text[spans[index][0]].isascii():
            gains[index] = log_odds(model.clauses, features) + _CAPITAL * capital - _LEAST_LOG_ODDS
    return [spans[start:end] for start, end in pairwise(_best_cuts(gains))]


def boundary_log_odds(before: Sequence[str], after: Sequence[str], rules: Rules) -> float:
    """That a sentence ends between two runs of words, judged without case or punctuation."""
    model = classifiers(rules.weights)
    features = clause_features([*before, *(after or ["|"])], model.tags, first=len(before))
    return log_odds(model.clauses, next(features))


def clause_features(
    words: Sequence[str], tags: dict[str, str], first: int = 0
) -> Iterator[list[str]]:
    """For each word from `first` on, evidence on whether a sentence begins with it."""
    edge = ["|"] * _REACH
    forms = [*edge, *(word.lower().translate(STRAIGHT_QUOTES) for word in words), *edge]
    classes = [word_class(form, tags) for form in forms]
    for index in range(first + _REACH, len(forms) - _REACH):
        _, b, c, d, e, f = forms[index - _REACH : index + _REACH]
        ta, tb, tc, td, te, tf = classes[index - _REACH : index + _REACH]
        yield [
            "",
            f"w {b} _ |",
            f"w {c} |",
            f"w | {d}",
            f"w | _ {e}",
            f"w | _ _ {f}",
            f"w {b} {c} |",
            f"w {c} | {d}",
            f"w | {d} {e}",
            f"t {tc} |",
            f"t {tb} {tc} |",
            f"t {ta} {tb} {tc} |",
            f"t {tc} | {td}",
            f"t | {td} {te}",
            f"t | {td} {te} {tf}",
            f"t {tc} | {td} {te}",
            f"t {tb} {tc} | {td}",
            f"tw {tc} | {d}",
            f"wt {c} | {td}",
            f"wt | {d} {te}",
            f"tw {tb} {c} |",
        ]


def _telling_capitals(words: list[str], tags: dict[str, str], rules: Rules) -> Iterator[bool]:
    """For each word, whether it is a common one with a capital, after one without."""
    for before, word in pairwise(["", *words]):
        is_telling = word.istitle() and before.islower() and word not in rules.always_capitalised
        yield is_telling and tags.get(word.lower(), "NNP") != "NNP"


def _runs_on(initials: list[str]) -> bool:
    """Judged from the first character of each word. Symbols, as in a ruled line, do not count."""
    if len(initials) > MAX_WORDS:
        return True
    initials = [initial for initial in initials if initial.isalnum() or initial in _MARKS]
    marks = [index for index, initial in enumerate(initials) if initial in _MARKS]
    if not marks:
        return len(initials) > _MOST_UNMARKED
    if len(initials) > _MOST_UNSTOPPED and _STOPS.isdisjoint(initials):
        return True
    stretches = pairwise([-1, *marks, len(initials)])
    return any(end - start - 1 > _MOST_BETWEEN_MARKS for start, end in stretches)


def _best_cuts(gains: list[float]) -> list[int]:
    """The cuts with the greatest total gain whose pieces have allowed lengths, with both ends."""
    best = [0.0] + [float("-inf")] * len(gains)
    previous = [0] * len(best)
    for end, gain in enumerate([*gains, 0.0][_SHORTEST_PIECE:], start=_SHORTEST_PIECE):
        first = max(0, end - _LONGEST_PIECE)
        window = best[first : end - _SHORTEST_PIECE + 1]
        previous[end] = first + window.index(max(window))
        best[end] = best[previous[end]] + gain
    cuts = [len(gains)]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[::-1]
